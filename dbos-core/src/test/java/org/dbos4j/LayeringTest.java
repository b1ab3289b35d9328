package org.dbos4j;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Arrays;
import java.util.stream.Stream;
import org.dbos4j.internal.jdbc.SqlFile;
import org.dbos4j.internal.jdbc.SqlTemplate;
import org.junit.jupiter.api.Test;

/// Enforces the package structure that docs/architecture.md describes.
class LayeringTest {
  private static final String[] LAYERS_TOP_DOWN =
      Stream.of(
              "engine",
              "management",
              "schedule",
              "recovery",
              "queue",
              "execution",
              "client",
              "proxy",
              "db",
              "model",
              "jdbc",
              "codec",
              "util")
          .map(name -> "org.dbos4j.internal." + name + "..")
          .toArray(String[]::new);
  private static final JavaClasses MAIN =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("org.dbos4j");

  /// The API types, besides the exceptions, that internal code may use. None of them is a facade.
  private static final Class<?>[] ALLOWED_API_TYPES = {
    Action.class,
    Activity.class,
    BlockReason.class,
    BulkResult.class,
    Call.class,
    ClientConfig.class,
    Config.class,
    DatabaseSettings.class,
    DBOSListener.class,
    ExecutorInfo.class,
    Health.class,
    Listing.class,
    MessageInfo.class,
    Pending.class,
    Problem.class,
    QueueInfo.class,
    QueueLimits.class,
    RateLimit.class,
    Recurring.class,
    Schedule.Missed.class,
    Schedule.Overlap.class,
    ScheduleInfo.class,
    Serializer.class,
    SqlCall.class,
    Step.class,
    StepAdvice.class,
    StepInfo.class,
    StepTransaction.class,
    StoredValue.class,
    VersionInfo.class,
    Workflow.class,
    WorkflowHandle.class,
    WorkflowInfo.class,
    WorkflowStatus.class
  };

  @Test
  void everyInternalPackageBelongsToALayer() {
    classes()
        .that()
        .resideOutsideOfPackage("org.dbos4j")
        .should()
        .resideInAnyPackage(LAYERS_TOP_DOWN)
        .check(MAIN);
  }

  @Test
  void dependenciesPointDown() {
    for (int layer = 1; layer < LAYERS_TOP_DOWN.length; layer++) {
      noClasses()
          .that()
          .resideInAPackage(LAYERS_TOP_DOWN[layer])
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(Arrays.copyOf(LAYERS_TOP_DOWN, layer))
          .check(MAIN);
    }
  }

  @Test
  void internalPackagesHaveNoCycle() {
    slices().matching("org.dbos4j.internal.(**)").should().beFreeOfCycles().check(MAIN);
  }

  @Test
  void internalCodeUsesOnlyTheAllowedApiTypes() {
    var allowed = belongToAnyOf(ALLOWED_API_TYPES).or(assignableTo(DBOSException.class));
    noClasses()
        .that()
        .resideInAPackage("org.dbos4j.internal..")
        .should()
        .dependOnClassesThat(resideInAPackage("org.dbos4j").and(DescribedPredicate.not(allowed)))
        .check(MAIN);
  }

  @Test
  void onlyTheDatabaseLayersCreateStatements() {
    noClasses()
        .that()
        .resideOutsideOfPackages("..internal.db..", "..internal.jdbc..")
        .should()
        .dependOnClassesThat(belongToAnyOf(SqlFile.class, SqlTemplate.class))
        .check(MAIN);
  }
}
