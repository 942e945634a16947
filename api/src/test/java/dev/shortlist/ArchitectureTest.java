package dev.shortlist;

import static com.tngtech.archunit.core.domain.JavaCall.Predicates.target;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.core.domain.properties.HasOwner.Predicates.With.owner;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.fasterxml.jackson.databind.JsonNode;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What each module knows nothing of. Maven already keeps a module from those that depend on it. */
class ArchitectureTest {
    private static final String HTTP =
            "io.javalin.. org.eclipse.jetty.. jakarta.servlet.. java.net.http.. com.sun.net.httpserver..";
    private static final String SPARK = "org.apache.spark.. scala..";
    private static final String SPARK_INTERNALS =
            "org[.]apache[.]spark[.](sql[.](catalyst|execution|classic)|unsafe|rdd|shuffle)[.].*"
                    + "|org[.]apache[.]spark[.]Partition|scala[.](collection|jdk|reflect)[.].*";
    private static final String JPMML = "org.jpmml.. org.dmg..";

    private static final Map<String, JavaClasses> CLASSES = new HashMap<>();

    @AfterAll
    static void forgetTheClasses() {
        CLASSES.clear();
    }

    @ParameterizedTest
    @CsvSource({
        "models," + HTTP + " " + SPARK + " java.sql.. org.jdbi..",
        "spark-scorer," + HTTP + " " + JPMML,
        "scoring-engine," + HTTP + " " + JPMML + " dev.shortlist.campaign..",
        "campaign," + HTTP + " " + JPMML,
        "api," + SPARK + " " + JPMML
    })
    void aModuleKnowsNothingOf(String module, String packages) {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(packages.split(" "))
                .check(classes(module));
    }

    @ParameterizedTest
    @ValueSource(strings = {"spark-scorer", "scoring-engine", "campaign", "api"})
    void theInsideOfTheModelsModuleStaysThere(String module) {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "dev.shortlist.model.pmml", "dev.shortlist.model.compiler", "dev.shortlist.model.kernel")
                .check(classes(module));
    }

    @ParameterizedTest
    @ValueSource(strings = {"models", "scoring-engine", "campaign", "api"})
    void noPackagesDependOnEachOther(String module) {
        slices().matching("dev.(**)").should().beFreeOfCycles().check(classes(module));
    }

    /** BatchFeeder is the hot path: it reads every cell of every row. */
    @ParameterizedTest
    @ValueSource(strings = {"spark-scorer", "scoring-engine", "campaign"})
    void sparksInternalApiStaysInOnePackage(String module) {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.shortlist.spark")
                .and()
                .haveNameNotMatching(".*[.]BatchFeeder([$].*)?")
                .should()
                .dependOnClassesThat()
                .haveNameMatching(SPARK_INTERNALS)
                .check(classes(module));
    }

    @Test
    void servicesTakeAndReturnRecordsAndNoJsonTrees() {
        for (String module : List.of("campaign", "api")) {
            noClasses()
                    .that()
                    .resideInAnyPackage(
                            "dev.shortlist.service",
                            "dev.shortlist.access",
                            "dev.shortlist.display",
                            "dev.shortlist.campaign..")
                    // It upgrades a stored document of version 0.1.0 before it binds it.
                    .and()
                    .doNotHaveSimpleName("Measurements")
                    .should()
                    .dependOnClassesThat()
                    .areAssignableTo(JsonNode.class)
                    .check(classes(module));
        }
    }

    private static JavaClasses classes(String module) {
        return CLASSES.computeIfAbsent(
                module,
                unused -> new ClassFileImporter()
                        .importPath(Path.of(System.getProperty("shortlist.root"), module, "target", "classes")));
    }

    /** A service is a record, so the parts that it works with are public. Those parts check no permission. */
    @Test
    void noWayInReachesPastAServiceToItsParts() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        "dev.shortlist.rest", "dev.shortlist.console", "dev.shortlist.cli", "dev.shortlist.request")
                .should()
                .callMethodWhere(target(
                        owner(nameMatching(".*[.](Releaser|Exporter|Eraser|BounceLoader|Releases|ReleaseChanges)"))))
                .check(classes("api"));
    }
}
