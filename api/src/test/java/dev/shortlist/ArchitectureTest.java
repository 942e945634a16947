package dev.shortlist;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What each module knows nothing of. Maven already keeps a module from those that depend on it. */
class ArchitectureTest {
    private static final String HTTP =
            "io.javalin.. org.eclipse.jetty.. jakarta.servlet.. java.net.http.. com.sun.net.httpserver..";
    private static final String SPARK = "org.apache.spark.. scala..";
    private static final String JPMML = "org.jpmml.. org.dmg..";

    @ParameterizedTest
    @CsvSource({
        "models," + HTTP + " " + SPARK + " java.sql.. org.jdbi..",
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
    @ValueSource(strings = {"scoring-engine", "campaign", "api"})
    void theInsideOfTheModelsModuleStaysThere(String module) {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("dev.shortlist.model.*..")
                .check(classes(module));
    }

    private static JavaClasses classes(String module) {
        return new ClassFileImporter()
                .importPath(Path.of(System.getProperty("shortlist.root"), module, "target", "classes"));
    }
}
