package dev.berth.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium. Each step first waits for the element that it needs, and holds on to none. */
public final class Browser implements AutoCloseable {
    private static final Logger SELENIUM = Logger.getLogger("org.openqa.selenium");

    private final Berth berth;
    private final ChromeDriver driver;

    public Browser(Berth berth) {
        this.berth = berth;
        Optional<File> chromium = onPath("chromium", "chromium-browser", "google-chrome");
        Optional<File> chromedriver = onPath("chromedriver");
        require(chromium.isPresent() && chromedriver.isPresent());
        SELENIUM.setLevel(Level.SEVERE); // It warns of each Chromium that is newer than itself.
        ChromeOptions options = new ChromeOptions()
                .setBinary(chromium.orElseThrow())
                .addArguments("--headless", "--disable-gpu", "--disable-dev-shm-usage", "--no-first-run")
                .addArguments("--disable-background-networking", "--disable-component-update", "--disable-sync")
                .addArguments("--disable-quic", "--no-proxy-server");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox"); // Chromium does not start as root without it.
        }
        options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "SEVERE"));
        ChromeDriverService service = new ChromeDriverService.Builder()
                .usingDriverExecutable(chromedriver.orElseThrow())
                .withTimeout(Berth.PATIENCE)
                .build();
        driver = new ChromeDriver(service, options);
        driver.manage().timeouts().scriptTimeout(Berth.PATIENCE);
    }

    /** Loads the address afresh, even where it differs from the current one only in its fragment. */
    public void open(String url) {
        driver.get("about:blank");
        go(url);
    }

    public void go(String url) {
        driver.get(url);
    }

    public void reload() {
        driver.navigate().refresh();
    }

    public void emulate(int width, int height, String colorScheme) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
        driver.executeCdpCommand(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", colorScheme))));
    }

    public Object evaluate(String expression, Object... arguments) {
        return driver.executeScript("return " + expression, arguments);
    }

    /** Waits until the matching elements, taken together, hold each of the texts. */
    public void awaitText(String selector, String... parts) {
        berth.await(() -> assertThat((String) evaluate(
                        "[...document.querySelectorAll(arguments[0])].map(each => each.textContent).join('\\n')",
                        selector))
                .as("the text of %s", selector)
                .contains(parts));
    }

    public void awaitPresent(String selector) {
        berth.await(() -> assertThat(matches(selector)).as(selector).isTrue());
    }

    public void awaitAbsent(String selector) {
        berth.await(() -> assertThat(matches(selector)).as(selector).isFalse());
    }

    /** Focuses the element and types. Unlike a click, this cannot miss when a live update moves the element. */
    public void type(String selector, CharSequence... keys) {
        awaitPresent(selector + ":not(:disabled, [aria-disabled=true])");
        driver.findElement(By.cssSelector(selector)).sendKeys(keys);
    }

    public void press(String selector) {
        type(selector, Keys.ENTER);
    }

    public void choose(String option) {
        awaitPresent(option);
        driver.findElement(By.cssSelector(option)).click();
        awaitPresent(option + ":checked");
    }

    /** Drags a file onto the page and lets go. */
    public void dropFile(String name, byte[] content) {
        String drag = """
                const dataTransfer = new DataTransfer();
                dataTransfer.items.add(new File([Uint8Array.from(atob(arguments[2]), c => c.charCodeAt(0))], arguments[1]));
                return document.body.dispatchEvent(new DragEvent(arguments[0], {dataTransfer, bubbles: true, cancelable: true}));
                """;
        for (String event : List.of("dragover", "drop")) {
            assertThat(driver.executeScript(
                            drag, event, name, Base64.getEncoder().encodeToString(content)))
                    .as("the page leaves %s to the browser", event)
                    .isEqualTo(false);
        }
    }

    /** Script errors and breaches of the content security policy since the last call. */
    public List<String> errors() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .filter(message -> !message.contains("Failed to load resource")) // Each refusal is logged so.
                .toList();
    }

    @Override
    public void close() {
        driver.quit();
    }

    private boolean matches(String selector) {
        return (Boolean) evaluate("document.querySelector(arguments[0]) !== null", selector);
    }

    private static void require(boolean installed) {
        Prerequisites.require(installed, "the tests of pages need chromium and chromedriver on the PATH");
    }

    private static Optional<File> onPath(String... names) {
        return Stream.of(names)
                .flatMap(name -> Stream.of(System.getenv("PATH").split(File.pathSeparator))
                        .map(folder -> new File(folder, name)))
                .filter(file -> file.isFile() && file.canExecute())
                .findFirst();
    }
}
