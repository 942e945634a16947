package dev.shortlist.access;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.shortlist.catalog.Ref;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AccessControlTest {
    private static final Ref SEGMENT = Ref.segment("women");

    private static AccessControl may(Role role) {
        return new Caller("ann", role, Frontend.REST).may();
    }

    /** The roles that have a permission. The server refuses a viewer before it asks most questions, so RouteRolesTest covers that role. */
    private static String holders(Function<AccessControl, Permission> permission) {
        return Stream.of(Role.ADMIN, Role.MODELER, Role.ANALYST)
                .filter(role -> permission.apply(may(role)).isGranted())
                .map(Role::toString)
                .collect(joining(" "));
    }

    @SafeVarargs
    private static void assertHeldBy(String roles, Function<AccessControl, Permission>... permissions) {
        for (int place = 0; place < permissions.length; place++) {
            assertThat(holders(permissions[place])).as("Permission %s", place).isEqualTo(roles);
        }
    }

    @Test
    void eachRoleHasItsOwnPermissions() {
        assertHeldBy("admin modeler", AccessControl::changeModels);
        assertHeldBy(
                "admin",
                AccessControl::changeSettings,
                AccessControl::readAuditLog,
                AccessControl::erase,
                AccessControl::acceptFeed,
                AccessControl::accessWarehouse,
                AccessControl::manageDelivery,
                AccessControl::retrySchedule);
        assertHeldBy(
                "admin analyst",
                AccessControl::planCampaigns,
                AccessControl::release,
                AccessControl::decideOnRelease,
                AccessControl::withdrawRelease,
                AccessControl::exportLists,
                AccessControl::loadBounces,
                AccessControl::report,
                AccessControl::seeCustomers,
                AccessControl::removeResults);
    }

    @Test
    void anybodyMayUseTheirOwnFileRunOrJob() {
        assertHeldBy(
                "admin modeler analyst",
                may -> may.seeCustomersOfRun(true),
                may -> may.querySource(true),
                may -> may.readSums(true),
                may -> may.uncoverColumns(true),
                may -> may.controlRun("ann"),
                may -> may.seeJobOf(may.caller()));
        assertHeldBy(
                "admin analyst",
                may -> may.seeCustomersOfRun(false),
                may -> may.querySource(false),
                may -> may.readSums(false),
                may -> may.controlRun("bob"),
                may -> may.controlRun(null));
        assertHeldBy(
                "admin",
                may -> may.uncoverColumns(false),
                may -> may.seeJobOf(new Caller("bob", Role.ANALYST, Frontend.REST)));
    }

    @Test
    void onlyAnAdminChangesOrAllowsWhatTheWorkspaceReliesOn() {
        assertHeldBy(
                "admin modeler analyst",
                may -> may.changeDefinition(SEGMENT, true, false, Optional::empty),
                may -> may.moveSegment("women", false),
                may -> may.allow(List.of("drift"), List.of("opted out")));
        assertHeldBy("admin analyst", may -> may.changeDefinition(SEGMENT, false, false, Optional::empty));
        assertHeldBy(
                "admin",
                may -> may.changeDefinition(SEGMENT, true, true, Optional::empty),
                may -> may.changeDefinition(SEGMENT, true, false, () -> Optional.of(Protection.FEED)),
                may -> may.moveSegment("women", true),
                may -> may.allow(List.of("drift", "opted out"), List.of("mail-log", "opted out")));
    }

    @Test
    void aModelerEvaluatesNothingThatCouldSingleOutSomebodyElsesCustomer() {
        assertHeldBy(
                "admin modeler analyst",
                may -> may.evaluate(new AccessControl.Evaluation(false, false, false, false)),
                may -> may.evaluate(new AccessControl.Evaluation(true, true, true, true)));
        assertHeldBy(
                "admin analyst",
                may -> may.evaluate(new AccessControl.Evaluation(true, false, false, false)),
                may -> may.evaluate(new AccessControl.Evaluation(false, true, true, false)),
                may -> may.evaluate(new AccessControl.Evaluation(false, true, false, true)));
    }

    @Test
    void aRefusalSaysWhoMay() {
        assertThatThrownBy(may(Role.MODELER).release()::require)
                .hasMessage("Only an analyst or an admin may release a campaign, and your role is modeler.");
        assertThat(may(Role.ANALYST).changeModels().refusal())
                .startsWith("Only a modeler or an admin may change models");
        assertThat(may(Role.ANALYST)
                        .changeDefinition(SEGMENT, false, true, () -> Optional.of(Protection.FEED))
                        .refusal())
                .startsWith("Only an admin may change segment women, which an admin defined");
        assertThatCode(may(Role.ADMIN).release()::require).doesNotThrowAnyException();
    }

    @Test
    void someoneWithSeveralRolesHasTheRightsOfEach() {
        AccessControl both = new Caller("ann", Roles.parse("modeler+analyst"), Frontend.REST).may();
        assertThat(List.of(both.changeModels(), both.release())).allMatch(Permission::isGranted);
        assertThat(both.erase().refusal()).endsWith("your role is analyst+modeler.");
        assertThat(new Caller("ann", Roles.parse("viewer+modeler"), Frontend.REST)
                        .may()
                        .changeOrStartJobs()
                        .isGranted())
                .isTrue();
    }

    @Test
    void aViewerHasNoRightsFromWhatTheyOnceOwned() {
        AccessControl viewer = may(Role.VIEWER);
        assertThat(List.of(
                        viewer.changeOrStartJobs(),
                        viewer.seeCustomersOfRun(true),
                        viewer.querySource(true),
                        viewer.controlRun("ann"),
                        viewer.changeDefinition(SEGMENT, true, false, Optional::empty)))
                .noneMatch(Permission::isGranted);
        assertThat(viewer.readSums(false).isGranted()).isTrue();
    }
}
