import java.util.List;
import java.util.regex.Pattern;
import org.apache.mesos.MesosSchedulerDriver;
import org.apache.mesos.Protos.FrameworkInfo.Capability;
import org.apache.mesos.scheduler.Protos.OfferConstraints;

/** The driver remembers which roles are suppressed, and tells each new master. */
public class RolesTest {
    static void failOver(Rig rig) throws Exception {
        rig.step("\"fail_over_master\"");
        rig.await("reregistered");
    }

    public static void main(String[] args) throws Exception {
        try (Rig rig = new Rig()) {
            rig.info.addAllRoles(List.of("a", "b", "c"))
                .addCapabilities(Capability.newBuilder().setType(Capability.Type.MULTI_ROLE));
            MesosSchedulerDriver driver =
                new MesosSchedulerDriver(rig.scheduler(), rig.info.build(), rig.address, true, "a");
            driver.start();
            rig.await("registered");

            driver.suppressOffers(List.of("b", "c"));
            driver.reviveOffers(List.of("a"));
            driver.reviveOffers(List.of());
            failOver(rig);

            driver.updateFramework(rig.info.addRoles("d").build(), List.of("a"));
            driver.updateFramework(rig.info.build(), List.of("d"), new OfferConstraints());
            failOver(rig);
            driver.stop(true);

            Rig.same(List.of("\"a\"", "\"b\",\"c\"", "\"d\""),
                Pattern.compile("\"subscribe\":.*\"suppressed_roles\":\\[(.*?)]").matcher(rig.trace())
                    .results().map(match -> match.group(1)).toList());
        }
        System.out.println("ok roles");
    }
}
