// The installed headers and library, used from C++.
#include <string>

#include <offerlab/cmocka.h>

static void a_lambda_is_a_hook(void **)
{
    std::string seen;
    ol_framework framework{};
    framework.event = [](void *self, ol_mock *mock, const Mesos__V1__Scheduler__Event *event) {
        if (!event->offers)
            return;
        const Mesos__V1__Offer *offer = event->offers->offers[0];
        *static_cast<std::string *>(self) = offer->hostname;
        ol_mock_decline(mock, offer->id->value, 60, "only looking");
    };
    ol_lab *lab = ol_assert_new(&framework, &seen, nullptr);
    ol_assert_offer(lab, "o1", "s1", "cpus:1;mem:64", nullptr);
    ol_assert_declined(lab, "o1", 60);
    ol_assert_end(lab);
    assert_string_equal(seen.c_str(), "hosts1");
}

int main()
{
    const CMUnitTest tests[] = {cmocka_unit_test(a_lambda_is_a_hook)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
