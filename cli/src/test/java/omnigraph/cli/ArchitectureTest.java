package omnigraph.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.FileReader;
import java.io.FileWriter;
import java.io.PrintStream;
import java.io.RandomAccessFile;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The arrows between modules. It lives here because this module has all that is shipped on its class path. */
class ArchitectureTest {
    private static final JavaClasses SHIPPED = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("omnigraph");

    /** Each is named by its package, and may use those it lists and whatever they may use. */
    @SuppressWarnings("ImmutableEnumChecker")
    enum Part {
        COMPILER,
        PLANNER(COMPILER),
        STORAGE(COMPILER),
        POLICY(COMPILER),
        GRAPH(PLANNER, STORAGE, POLICY),
        CLUSTER(GRAPH),
        ADMISSION(COMPILER),
        ASYNC(CLUSTER, ADMISSION),
        STREAM(ASYNC),
        MCP(ASYNC),
        DATAPLANE(STREAM, MCP),
        CLI(DATAPLANE);

        private final List<Part> uses;

        Part(Part... uses) {
            this.uses = List.of(uses);
        }

        Stream<Part> reach() {
            return Stream.concat(Stream.of(this), uses.stream().flatMap(Part::reach));
        }

        String packages() {
            return "omnigraph." + name().toLowerCase(Locale.ROOT) + "..";
        }
    }

    @Test
    void everyClassIsInAKnownModule() {
        classes()
                .should()
                .resideInAnyPackage(packages(Stream.of(Part.values())))
                .check(SHIPPED);
    }

    /** ArchUnit fails a rule that matches no class, so this also proves that each module was imported. */
    @ParameterizedTest
    @EnumSource(names = "CLI", mode = EnumSource.Mode.EXCLUDE)
    void aModuleUsesOnlyThoseBelowIt(Part part) {
        Set<Part> forbidden = EnumSet.complementOf(EnumSet.copyOf(part.reach().toList()));
        forbid(Stream.of(part), packages(forbidden.stream()));
    }

    @Test
    void onlyStorageKnowsLance() {
        confine("org.lance..", Part.STORAGE);
    }

    @Test
    void onlyPolicyKnowsCedar() {
        confine("com.cedarpolicy..", Part.POLICY);
    }

    @Test
    void theEngineIsPlainBlockingCode() {
        forbid(Part.CLUSTER.reach(), "io.vertx..", "io.netty..", "io.smallrye.mutiny..");
    }

    @Test
    void onlyTheServedDoorsKnowVertx() {
        confine("io.vertx..", Part.STREAM, Part.DATAPLANE);
    }

    @Test
    void theCompilerDoesNoInputOrOutput() {
        forbid(Stream.of(Part.COMPILER), "java.nio.file..", "java.nio.channels..", "java.net.http..", "org.slf4j..");
        noClasses()
                .that()
                .resideInAPackage(Part.COMPILER.packages())
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(
                        File.class,
                        FileInputStream.class,
                        FileOutputStream.class,
                        FileReader.class,
                        FileWriter.class,
                        RandomAccessFile.class,
                        PrintStream.class,
                        java.net.Socket.class,
                        java.net.URL.class,
                        ProcessBuilder.class)
                .check(SHIPPED);
    }

    /** The library is used, and only by these modules. */
    private static void confine(String library, Part... owners) {
        assertThat(SHIPPED.stream()
                        .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                        .anyMatch(use ->
                                JavaClass.Predicates.resideInAPackage(library).test(use.getTargetClass())))
                .as("something uses " + library)
                .isTrue();
        forbid(EnumSet.complementOf(EnumSet.copyOf(List.of(owners))).stream(), library);
    }

    private static void forbid(Stream<Part> users, String... used) {
        noClasses()
                .that()
                .resideInAnyPackage(packages(users))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(used)
                .check(SHIPPED);
    }

    private static String[] packages(Stream<Part> parts) {
        return parts.map(Part::packages).toArray(String[]::new);
    }
}
