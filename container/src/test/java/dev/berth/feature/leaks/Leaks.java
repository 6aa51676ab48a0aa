package dev.berth.feature.leaks;

import java.util.List;

/** At least one leak for each cure. They share a JVM, so no two use the same default, and thread starters come first. */
final class Leaks {
    static final String LIBRARY = ForkedJvm.source("Lib", "", """
            public static final Timer TIMER = new Timer("lib-timer", true);
            public static final ScheduledExecutorService SCHEDULER = Executors.newScheduledThreadPool(1);
            public static final Map<Class<?>, String> NAMES = new ConcurrentHashMap<>();
            public static final Map<Class<?>, Object> WEAK = Collections.synchronizedMap(new WeakHashMap<>());
            public static final ClassValue<Object> VALUES = new ClassValue<>() {
                protected Object computeValue(Class<?> type) { return next; } };
            public static final java.lang.invoke.MethodHandle HANDLE = java.lang.invoke.MethodHandles.dropArguments(
                    java.lang.invoke.MethodHandles.constant(Object.class, ""), 0, Object.class);
            public static Object next;
            public static SoftReference<Object> soft;
            public static Exception first;
            public static Level level;
            public static ExecutorService lazy;
            public static final com.fasterxml.jackson.databind.ObjectMapper JSON =
                    new com.fasterxml.jackson.databind.ObjectMapper();
            public static final com.google.common.cache.Cache<String, Object> GUAVA =
                    com.google.common.cache.CacheBuilder.newBuilder().build();
            static { SCHEDULER.execute(Thread::yield); }
            """);

    static final List<Leak> OF_THREADS = List.of(
            new Leak(
                    "Hook",
                    "shutdown-hooks",
                    "ApplicationShutdownHooks.hooks",
                    "Runtime.getRuntime().addShutdownHook(new Thread(() -> {}));"),
            new Leak(
                    "Ticker",
                    "timers",
                    "thread \"ticker\"",
                    "new Timer(\"ticker\").schedule(new TimerTask() { public void run() {} }, 3_600_000, 1000);"),
            new Leak("IdleTimer", "timers", "thread \"idle\"", "timer = new Timer(\"idle\");", "static Timer timer;"),
            new Leak(
                    "Pool",
                    "executors",
                    "Thread.contextClassLoader",
                    "Executors.newFixedThreadPool(2).submit(() -> {}).get();"),
            new Leak("Single", "executors", "thread \"single\"", """
                    pool = Executors.newSingleThreadExecutor(task -> new Thread(() -> task.run(), "single"));
                    pool.submit(() -> {}).get();""", "static ExecutorService pool;"),
            new Leak("Periodic", "executors", "thread \"pool-", """
                    var pool = Executors.newScheduledThreadPool(1);
                    pool.scheduleAtFixedRate(() -> {}, 1, 1, TimeUnit.HOURS);
                    pool.schedule(() -> {}, 1, TimeUnit.HOURS);"""),
            new Leak("Forks", "executors", "thread \"ForkJoinPool-", """
                    var began = new CountDownLatch(1);
                    new ForkJoinPool(1).submit(() -> { began.countDown(); Thread.sleep(3_600_000); return 1; });
                    began.await();"""),
            new Leak("Poller", "threads", "thread \"poller\"", """
                    new Thread(() -> {
                        try { Thread.sleep(3_600_000); } catch (InterruptedException e) {}
                    }, "poller").start();"""),
            new Leak("Deaf", "threads", "thread \"deaf\"", "new Thread(new Loop(), \"deaf\").start();", """
                    public static class Loop implements Runnable {
                        volatile boolean closed;
                        public void close() { closed = true; }
                        public void run() {
                            while (!closed) { try { Thread.sleep(3_600_000); } catch (InterruptedException e) {} } } }"""),
            new Leak("Thrower", "threads", "thread \"thrower\"", "new Engine().start();", """
                    static class Engine {
                        volatile boolean down;
                        private void shutdown() { down = true; throw new IllegalStateException(); }
                        void start() {
                            new Thread(() -> {
                                while (!down) { try { Thread.sleep(3_600_000); } catch (InterruptedException e) {} }
                            }, "thrower").start();
                        }
                    }"""),
            new Leak("Producer", "closeables", "thread \"sender\"", "client = new Sender();", """
                    static Sender client;
                    static class Sender implements AutoCloseable {
                        final Thread thread = new Thread(() -> done.acquireUninterruptibly(), "sender");
                        static final Semaphore done = new Semaphore(0);
                        Sender() { thread.start(); }
                        public void close() { done.release(); }
                    }"""),
            new Leak(
                    "Client",
                    "threads",
                    "SelectorManager",
                    "client = java.net.http.HttpClient.newBuilder().authenticator(new Authenticator() {}).build();",
                    "static Object client;"),
            new Leak("Exporter", "threads", "thread \"", """
                    var server = com.sun.net.httpserver.HttpServer.create(
                            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
                    server.createContext("/", exchange -> exchange.close());
                    server.start();"""),
            new Leak(
                    "LazyPool",
                    "inherited-context",
                    "Thread.contextClassLoader",
                    "Lib.lazy = Executors.newSingleThreadExecutor(); Lib.lazy.submit(Thread::yield).get();"),
            new Leak(
                    "Delayed",
                    "scheduled-tasks",
                    "",
                    "CompletableFuture.delayedExecutor(1, TimeUnit.HOURS).execute(() -> {});"),
            new Leak(
                    "OnLibTimer",
                    "scheduled-tasks",
                    "thread \"lib-timer\"",
                    "Lib.TIMER.schedule(new TimerTask() { public void run() {} }, 3_600_000, 1000);"),
            new Leak(
                    "OnLibPool",
                    "scheduled-tasks",
                    "static app.Lib.SCHEDULER",
                    "Lib.SCHEDULER.scheduleAtFixedRate(() -> {}, 1, 1, TimeUnit.HOURS);"),
            new Leak("Scheduler", "quartz", "QuartzSchedulerThread", """
                    System.setProperty("org.quartz.threadPool.threadCount", "2");
                    org.quartz.impl.StdSchedulerFactory.getDefaultScheduler().start();"""),
            new Leak("Watchdog", "okio", "thread \"Okio Watchdog\"", """
                    var timeout = new okio.AsyncTimeout();
                    timeout.timeout(1, TimeUnit.HOURS);
                    timeout.enter();
                    timeout.exit();"""),
            new Leak(
                    "Cleaned",
                    "cleaners",
                    "PhantomCleanableRef.action",
                    "Cleaner.create().register(RESOURCE, () -> {});",
                    "static final Object RESOURCE = new Object();"));

    static final List<Leak> OF_REGISTRIES = List.of(
            new Leak("Weaver", "transformers", "mTransformer", """
                    var agent = (java.lang.instrument.Instrumentation) ClassLoader.getSystemClassLoader()
                            .loadClass("dev.berth.core.config.Agent").getMethod("instrumentation").invoke(null);
                    agent.addTransformer(new java.lang.instrument.ClassFileTransformer() {});"""),
            new Leak(
                    "Local",
                    "thread-locals",
                    "a thread-local of thread \"request\"",
                    "LOCAL.set(List.of(new Local()));",
                    "static final ThreadLocal<Object> LOCAL = new ThreadLocal<>();"),
            new Leak(
                    "LibLocal",
                    "thread-locals",
                    "ThreadLocalMap$Entry.value",
                    "Lib.SCHEDULER.submit(() -> LOCAL.set(List.of(new LibLocal()))).get();",
                    "static final ThreadLocal<Object> LOCAL = new ThreadLocal<>();"),
            new Leak("Jdbc", "jdbc-drivers", "DriverManager.registeredDrivers", """
                    java.sql.DriverManager.registerDriver((java.sql.Driver) java.lang.reflect.Proxy.newProxyInstance(
                            Jdbc.class.getClassLoader(), new Class<?>[] {java.sql.Driver.class}, (p, m, a) -> null));"""),
            new Leak(
                    "Managed",
                    "mbeans",
                    "NamedObject.object",
                    "ManagementFactory.getPlatformMBeanServer().registerMBean(new Stats(), new ObjectName(\"app:a=b\"));",
                    "public interface StatsMBean {} public static class Stats implements StatsMBean {}"),
            new Leak(
                    "Wrapped",
                    "mbeans",
                    "StandardMBean.mbean",
                    """
                    ManagementFactory.getPlatformMBeanServer().registerMBean(
                            new StandardMBean(new Wrapped().stats, Stats.class), new ObjectName("app:a=c"));""",
                    "public interface Stats {} Stats stats = new Stats() {};"),
            new Leak(
                    "Bridge",
                    "log-handlers",
                    "Logger$ConfigurationData.handlers",
                    "Logger.getLogger(\"\").addHandler(new StreamHandler() {});"),
            new Leak(
                    "Crypto",
                    "security-providers",
                    "ProviderConfig.provider",
                    "Security.addProvider(new Provider(\"app\", \"1\", \"\") {});"),
            new Leak("Images", "image-io", "AppContext", """
                    javax.imageio.spi.IIORegistry.getDefaultInstance().registerServiceProvider(
                        new javax.imageio.spi.ImageInputStreamSpi("app", "1", Images.class) {
                            public String getDescription(Locale locale) { return ""; }
                            public javax.imageio.stream.ImageInputStream createInputStreamInstance(
                                    Object input, boolean cache, File folder) { return null; } });"""),
            new Leak(
                    "Property",
                    "system-properties",
                    "Properties.map",
                    "System.getProperties().put(\"app\", List.of(new Property()));"),
            new Leak(
                    "Login",
                    "defaults",
                    "Authenticator.theAuthenticator",
                    "Authenticator.setDefault(new Authenticator() {});"),
            new Leak(
                    "Output",
                    "defaults",
                    "System.out",
                    "System.setOut(new PrintStream(new FilterOutputStream(System.out) {}));"),
            new Leak(
                    "Texts",
                    "resource-bundles",
                    "ResourceBundle.cacheList",
                    "ResourceBundle.getBundle(Bundle.class.getName());",
                    """
                    public static class Bundle extends ListResourceBundle {
                        protected Object[][] getContents() { return new Object[0][]; } }"""),
            new Leak(
                    "Bean",
                    "introspector",
                    "beans",
                    "java.beans.Introspector.getBeanInfo(Bean.class);",
                    "public int getSize() { return 1; }"),
            new Leak(
                    "Values",
                    "class-values",
                    "Class.classValueMap",
                    "INFO.get(int.class); INFO.get(String.class);",
                    """
                    static final ClassValue<Object> INFO = new ClassValue<>() {
                        protected Object computeValue(Class<?> type) { return List.of(new Values()); } };"""),
            new Leak(
                    "LibValues",
                    "class-values",
                    "Class.classValueMap",
                    "Lib.next = new LibValues(); Lib.VALUES.get(Lib.class); Lib.next = null;"),
            new Leak("Trace", "stack-traces", "Throwable.backtrace", "Lib.first = new Exception();"),
            new Leak(
                    "Audit",
                    "log-levels",
                    "static app.Lib.level",
                    "new Level(\"AUDIT\", 850) {}; Lib.level = Level.parse(\"AUDIT\");"),
            new Leak(
                    "Soft",
                    "soft-references",
                    "soft java.lang.ref.Reference.referent",
                    "Lib.soft = new SoftReference<>(new Soft());"),
            new Leak(
                    "Json",
                    "jackson",
                    "static app.Lib.JSON",
                    "for (int i = 0; i < 2; i++) Lib.JSON.readValue(Lib.JSON.writeValueAsString(new Json()), Json.class);",
                    "public List<Json> parts = List.of();"),
            new Leak(
                    "Gauge",
                    "micrometer",
                    "Metrics.globalRegistry",
                    "io.micrometer.core.instrument.Metrics.gauge(\"app\", \"state\", state -> 1);"),
            new Leak("ByClass", "caches", "static app.Lib.NAMES", "Lib.NAMES.put(ByClass.class, \"name\");"),
            new Leak("WeakKey", "caches", "static app.Lib.WEAK", "Lib.WEAK.put(WeakKey.class, new WeakKey());"),
            new Leak("Guava", "caches", "static app.Lib.GUAVA", "Lib.GUAVA.put(\"key\", new Guava());"),
            new Leak(
                    "Memory",
                    "registries",
                    "listenerList",
                    "((NotificationEmitter) ManagementFactory.getMemoryMXBean()).addNotificationListener((n, h) -> {}, null, null);"),
            new Leak("Delegate", "registries", "listenerList", """
                    ManagementFactory.getPlatformMBeanServer().addNotificationListener(
                            MBeanServerDelegate.DELEGATE_NAME, (NotificationListener) (n, h) -> {}, null, null);"""),
            new Leak(
                    "Flight",
                    "registries",
                    "changeListeners",
                    "jdk.jfr.FlightRecorder.addListener(new jdk.jfr.FlightRecorderListener() {});"),
            new Leak(
                    "Handle",
                    "method-handles",
                    "MethodHandle.asType",
                    "Lib.HANDLE.asType(java.lang.invoke.MethodType.methodType(Object.class, Handle.class));"));

    /** Later versions hold thread groups weakly. */
    static final Leak GROUP = new Leak("Group", "thread-groups", "ThreadGroup.groups", "new ThreadGroup(\"app\") {};");

    static final Leak VIRTUAL = new Leak("Virtual", "threads", "app.Virtual.lambda", """
            var began = new CountDownLatch(1);
            Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, (Runnable) () -> {
                began.countDown();
                try { Thread.sleep(3_600_000); } catch (InterruptedException e) {}
            });
            began.await();""");

    private Leaks() {}
}
