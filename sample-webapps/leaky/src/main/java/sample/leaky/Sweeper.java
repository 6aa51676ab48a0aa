package sample.leaky;

import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import jakarta.servlet.annotation.WebListener;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.atomic.AtomicLong;

/** A leak that Berth cures: a timer that nobody cancels. The fix is to cancel it in contextDestroyed. */
@WebListener
public class Sweeper implements ServletContextListener {
    static final AtomicLong SWEEPS = new AtomicLong();

    @Override
    public void contextInitialized(ServletContextEvent event) {
        TimerTask sweep = new TimerTask() {
            @Override
            public void run() {
                SWEEPS.incrementAndGet();
            }
        };
        new Timer("leaky-sweeper", true).schedule(sweep, 0, 1000);
    }
}
