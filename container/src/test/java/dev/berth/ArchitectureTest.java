package dev.berth;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses BERTH = new ClassFileImporter().importPath("target/classes");

    @Test
    void packagesHaveNoCycles() {
        slices().matching("dev.berth.(*)..").should().beFreeOfCycles().check(BERTH);
    }

    @Test
    void dependenciesPointFromCliAndAdminThroughDeployToTheRest() {
        noClasses()
                .that()
                .resideOutsideOfPackages("dev.berth.cli..", "dev.berth.admin..", "dev.berth.deploy..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("dev.berth.cli..", "dev.berth.admin..", "dev.berth.deploy..")
                .check(BERTH);
    }

    @Test
    void everyPackageIsUnderTheNullChecker() {
        assertThat(BERTH.stream().map(JavaClass::getPackage).distinct())
                .isNotEmpty()
                .allMatch(each -> each.isAnnotatedWith(NullMarked.class));
    }
}
