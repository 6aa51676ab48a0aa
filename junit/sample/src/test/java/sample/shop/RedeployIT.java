package sample.shop;

import static io.restassured.RestAssured.given;
import static org.hamcrest.Matchers.is;

import dev.berth.junit.BerthExtension;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RedeployIT {
    @RegisterExtension
    static final BerthExtension berth = new BerthExtension().user("ann", "green tea");

    @Test
    void aRedeployKeepsTheLoginAndUnloadsTheOldCode() {
        var shop = berth.deploy("shop", Path.of("target/shop.war"));
        var login = given().formParams("user", "ann", "password", "green tea").post(shop.uri("/cart"));
        shop.redeploy();
        given().cookies(login.cookies()).get(shop.uri("/cart")).then().body(is("ann's cart"));
        shop.assertUnloaded();
    }
}
