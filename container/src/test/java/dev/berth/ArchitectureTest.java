package dev.berth;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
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

    /** Each package is a slice of its own, however deep it lies. */
    @Test
    void packagesHaveNoCycles() {
        slices().matching("dev.(**)").should().beFreeOfCycles().check(BERTH);
    }

    @Test
    void theCoreKnowsNoFeatureAndNoTool() {
        noClasses()
                .that()
                .resideInAPackage("dev.berth.core..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("dev.berth", "dev.berth.feature..", "dev.berth.sessions", "dev.berth.tool..")
                .check(BERTH);
    }

    @Test
    void noFeatureUsesAnother() {
        slices().matching("dev.berth.feature.(*)..")
                .should()
                .notDependOnEachOther()
                .check(BERTH);
    }

    @Test
    void aFeatureCannotChangeAnAppsStateAndKnowsNoTool() {
        noClasses()
                .that()
                .resideInAPackage("dev.berth.feature..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("dev.berth.core.deploy", "dev.berth.tool..")
                .check(BERTH);
    }

    /** So removing a feature is deleting its folder and its line. */
    @Test
    void onlyTheListOfFeaturesNamesOne() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.berth.feature..")
                .and()
                .doNotBelongToAnyOf(Features.class)
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.berth.feature..")
                .check(BERTH);
    }

    @Test
    void toolsReachAppsOnlyThroughTheContainer() {
        noClasses()
                .that()
                .resideInAPackage("dev.berth.tool..")
                .should()
                .dependOnClassesThat(describe(
                        "run or store apps",
                        type -> type.getPackageName().matches("dev\\.berth\\.core\\.(engine|snapshot)")
                                || type.getSimpleName().matches("WebServer|Router|Route|RequestGate|Watcher")))
                .check(BERTH);
    }

    @Test
    void noTwoClassesShareAName() {
        assertThat(BERTH.stream()
                        .filter(JavaClass::isTopLevelClass)
                        .map(JavaClass::getSimpleName)
                        .filter(name -> !name.equals("package-info")))
                .isNotEmpty()
                .doesNotHaveDuplicates();
    }

    @Test
    void everyPackageIsUnderTheNullChecker() {
        assertThat(BERTH.stream().map(JavaClass::getPackage).distinct())
                .isNotEmpty()
                .allMatch(each -> each.isAnnotatedWith(NullMarked.class));
    }
}
