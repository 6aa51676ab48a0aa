package dev.berth.core.verdict;

/**
 * One thing that a cure did.
 *
 * @param cure the cure's name in the settings, such as {@code timers}
 * @param action completes "after ...", such as {@code stopping timer "cart-sweeper", which the app left running}
 * @param advice what the app should have done itself; empty where the JDK or a library held on through no fault of it
 */
public record AppliedCure(String cure, String action, String advice) {}
