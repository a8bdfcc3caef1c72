/* The model that only stays subscribed, so that a scenario's `call` steps can speak for it. */
#include "driver/driver.h"
#include "models/models.h"

typedef struct {
    ol_driver *driver;
    bool refused; /* By an ERROR: any further SUBSCRIBE is the scenario's to send. */
} script;

static void *start(ol_driver *driver, G_GNUC_UNUSED const ol_start *start,
                   G_GNUC_UNUSED ol_error *err)
{
    return g_memdup2(&(script){.driver = driver}, sizeof(script));
}

static void connected(void *self)
{
    const script *model = self;
    ol_framework_info info = MESOS__V1__FRAMEWORK_INFO__INIT;
    info.user = "offerlab";
    info.name = "script";
    info.has_failover_timeout = true;
    info.failover_timeout = ol_time_seconds(7 * OL_DAY);
    if (!model->refused)
        ol_driver_subscribe(model->driver, &info, ol_driver_framework_id(model->driver));
}

static void on_event(void *self, const ol_event *event)
{
    ((script *)self)->refused = event->type == OL_EVENT(ERROR);
}

const ol_scheduler ol_model_script = {
    .terms = {.name = "script"},
    .start = start,
    .stop = g_free,
    .connected = connected,
    .event = on_event,
};
