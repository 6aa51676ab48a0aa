package dev.berth.tool.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.TestApp;
import io.restassured.RestAssured;
import io.restassured.path.json.JsonPath;
import io.restassured.response.Response;
import io.restassured.specification.RequestSpecification;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.Map;

/** Requests to the admin port of a test's Berth. */
record AdminPort(Berth berth) {
    String token(String file) {
        try {
            return Files.readString(berth.home.resolve("data/.admin/" + file)).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    RequestSpecification anyone() {
        return RestAssured.given().baseUri("http://127.0.0.1").port(berth.adminPort());
    }

    RequestSpecification with(String token) {
        return anyone().header("Authorization", "Bearer " + token);
    }

    RequestSpecification owner() {
        return with(token("token"));
    }

    JsonPath get(String endpoint, Map<String, String> query) {
        return ok(owner().queryParams(query).get("/api/" + endpoint));
    }

    JsonPath get(String endpoint) {
        return get(endpoint, Map.of());
    }

    Response post(String endpoint, String app) {
        return post(endpoint, app, new byte[0]);
    }

    Response post(String endpoint, String app, byte[] body) {
        return owner().queryParam("app", app)
                .contentType("application/octet-stream")
                .body(body)
                .post("/api/" + endpoint);
    }

    JsonPath deploy(String name, TestApp app) {
        return ok(post("deploy", name, app.zip()));
    }

    /** The app's entry in the status, or null. */
    Map<String, Object> app(String name) {
        return entry("apps", name);
    }

    /** The verdict on a generation, or null while it is not retired. */
    Object verdict(String generation) {
        Map<String, Object> retired = entry("retired", generation);
        return retired == null ? null : retired.get("verdict");
    }

    JsonPath ok(Response response) {
        assertThat(response.statusCode())
                .as("%s%n%s", response.asString(), berth.log())
                .isEqualTo(200);
        return response.jsonPath();
    }

    private Map<String, Object> entry(String list, String name) {
        return get("status").<Map<String, Object>>getList(list).stream()
                .filter(each -> name.equals(each.get("name")))
                .findFirst()
                .orElse(null);
    }
}
