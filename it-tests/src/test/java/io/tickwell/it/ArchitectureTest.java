package io.tickwell.it;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaPackage;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.regex.Pattern;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

/** Who may import whom. */
class ArchitectureTest {
  private static final String RATIS = "org.apache.ratis..";
  private static final String ROCKSDB = "org.rocksdb..";
  private static final String WHEEL = "io.tickwell.wheel..";
  private static final String CRON = "io.tickwell.cron..";
  private static final String CLIENT = "io.tickwell.client..";
  private static final String REPLICA = "io.tickwell.replica..";
  private static final String LEADER = "io.tickwell.server.leader..";
  private static final String STORED = "io.tickwell.stored..";
  private static final String PEER = "io.tickwell.peer..";

  private static final Pattern CLOCK_OR_CHANCE =
      Pattern.compile(
          String.join(
              "|",
              "java\\.lang\\.System\\.(currentTimeMillis|nanoTime)\\(\\)",
              "java\\.time\\.(\\w+\\.now|Clock\\.\\w+|InstantSource\\.system)\\(.*",
              "java\\.lang\\.(Strict)?Math\\.random\\(\\)",
              "java\\.util\\.(Date|Random|SplittableRandom)\\.<init>\\(\\)",
              "java\\.util\\.UUID\\.randomUUID\\(\\)",
              "java\\.util\\.Collections\\.shuffle\\(java\\.util\\.List\\)",
              "java\\.util\\.random\\.RandomGenerator\\.(getDefault|of)\\(.*",
              ".*\\.(ThreadLocalRandom|SecureRandom|Stopwatch)\\..*"));

  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("io.tickwell");

  @Test
  void theWheelUsesNothingElseOfOurs() {
    forbid(
        resideInAPackage(WHEEL),
        resideInAPackage("io.tickwell..").and(resideOutsideOfPackage(WHEEL)));
  }

  @Test
  void theClientKnowsOnlyThePublicApi() {
    forbid(resideInAPackage(CLIENT), resideInAnyPackage(RATIS, ROCKSDB, STORED, PEER));
  }

  @Test
  void onlyReplicasUseRocksDb() {
    forbid(resideOutsideOfPackage(REPLICA), resideInAPackage(ROCKSDB));
  }

  @Test
  void modulesDependDownwards() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("cli")
        .definedBy("io.tickwell.cli..")
        .layer("bench")
        .definedBy("io.tickwell.bench..")
        .layer("server")
        .definedBy("io.tickwell.server..")
        .layer("replica")
        .definedBy(REPLICA)
        .layer("client")
        .definedBy(CLIENT)
        .layer("cron")
        .definedBy(CRON)
        .layer("internal formats")
        .definedBy(STORED, PEER)
        .whereLayer("cli")
        .mayNotBeAccessedByAnyLayer()
        .whereLayer("bench")
        .mayOnlyBeAccessedByLayers("cli")
        .whereLayer("server")
        .mayOnlyBeAccessedByLayers("cli")
        .whereLayer("replica")
        .mayOnlyBeAccessedByLayers("server")
        .whereLayer("client")
        .mayOnlyBeAccessedByLayers("cli", "bench", "server")
        .whereLayer("cron")
        .mayOnlyBeAccessedByLayers("cli", "server")
        .whereLayer("internal formats")
        .mayOnlyBeAccessedByLayers("server", "replica")
        .check(PRODUCT);
  }

  @Test
  void leaderLogicDoesNoInputOrOutputAndStartsNoThreads() {
    forbid(
        resideInAPackage(LEADER),
        resideInAnyPackage(
                RATIS,
                ROCKSDB,
                "io.grpc..",
                "java.nio.file..",
                "java.nio.channels..",
                "java.net..",
                "java.util.concurrent.locks..")
            .or(JavaClass.Predicates.simpleNameContaining("File").and(resideInAPackage("java.io")))
            .or(JavaClass.Predicates.assignableTo(Executor.class))
            .or(belongToAnyOf(Thread.class, Executors.class, java.util.Timer.class)));
  }

  @Test
  void leaderLogicIsGivenItsTimeAndRandomness() {
    noClasses()
        .that()
        .resideInAnyPackage(LEADER, CRON)
        .should()
        .accessTargetWhere(
            describe(
                "it is a system clock or unseeded randomness",
                (JavaAccess<?> access) ->
                    CLOCK_OR_CHANCE.matcher(access.getTarget().getFullName()).matches()))
        .check(PRODUCT);
  }

  @Test
  void everyHandWrittenPackageIsNullMarked() {
    var generated = resideInAnyPackage("io.tickwell.v1", STORED, PEER);

    assertThat(PRODUCT.stream().filter(generated.negate()).map(JavaClass::getPackage).distinct())
        .isNotEmpty()
        .filteredOn(each -> !each.isAnnotatedWith(NullMarked.class))
        .map(JavaPackage::getName)
        .isEmpty();
  }

  @Test
  void packagesHaveNoCycles() {
    slices().matching("io.tickwell.(**)").should().beFreeOfCycles().check(PRODUCT);
  }

  private static void forbid(
      DescribedPredicate<JavaClass> users, DescribedPredicate<JavaClass> used) {
    noClasses().that(users).should().dependOnClassesThat(used).check(PRODUCT);
  }
}
