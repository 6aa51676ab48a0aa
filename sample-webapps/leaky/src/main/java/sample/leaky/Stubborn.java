package sample.leaky;

/** A leak that nothing outside the app can cure: a thread that ignores interrupts. The fix is to end on one. */
final class Stubborn implements Runnable {
    /** A system property, because the generation that releases the thread shares no class with the one that made it. */
    private static final String HOLD = "leaky.hold";

    private static Thread thread;

    static synchronized void start() {
        System.setProperty(HOLD, "true");
        if (thread == null || !thread.isAlive()) {
            thread = new Thread(new Stubborn(), "leaky-stubborn");
            thread.setDaemon(true);
            thread.start();
        }
    }

    static void release() {
        System.setProperty(HOLD, "false");
    }

    @Override
    public void run() {
        while (!"false".equals(System.getProperty(HOLD))) {
            try {
                Thread.sleep(200);
            } catch (InterruptedException ignored) {
                // This is the mistake: Berth has asked the thread to end, and it goes on.
            }
        }
    }
}
