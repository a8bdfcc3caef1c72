#include "jni/callbacks.h"

enum { FRAMEWORK_ID, MASTER_INFO, OFFER, OFFER_ID, TASK_STATUS, EXECUTOR_ID, AGENT_ID, N_TYPES };

static const char *const type_names[N_TYPES] = {
    "FrameworkID", "MasterInfo", "Offer", "OfferID", "TaskStatus", "ExecutorID", "SlaveID",
};

typedef enum {
    REGISTERED,
    REREGISTERED,
    DISCONNECTED,
    RESOURCE_OFFERS,
    OFFER_RESCINDED,
    STATUS_UPDATE,
    FRAMEWORK_MESSAGE,
    SLAVE_LOST,
    EXECUTOR_LOST,
    ERROR,
    NO_CALLBACK,
} callback;

#define TAKES(arguments) "(L" OL_JAVA_MESOS "SchedulerDriver;" arguments ")V"

static const struct {
    const char *name, *signature;
} methods[NO_CALLBACK] = {
    {"registered", TAKES(OL_JAVA_PROTO(FrameworkID) OL_JAVA_PROTO(MasterInfo))},
    {"reregistered", TAKES(OL_JAVA_PROTO(MasterInfo))},
    {"disconnected", TAKES("")},
    {"resourceOffers", TAKES("Ljava/util/List;")},
    {"offerRescinded", TAKES(OL_JAVA_PROTO(OfferID))},
    {"statusUpdate", TAKES(OL_JAVA_PROTO(TaskStatus))},
    {"frameworkMessage", TAKES(OL_JAVA_PROTO(ExecutorID) OL_JAVA_PROTO(SlaveID) "[B")},
    {"slaveLost", TAKES(OL_JAVA_PROTO(SlaveID))},
    {"executorLost", TAKES(OL_JAVA_PROTO(ExecutorID) OL_JAVA_PROTO(SlaveID) "I")},
    {"error", TAKES("Ljava/lang/String;")},
};

struct ol_callbacks {
    JavaVM *vm;
    jweak driver;
    jfieldID scheduler;
    ol_java_type types[N_TYPES];
    jmethodID methods[NO_CALLBACK];
};

ol_callbacks *ol_callbacks_new(ol_java java, jobject driver)
{
    JNIEnv *env = java.env;
    ol_callbacks *self = g_new0(ol_callbacks, 1);
    (*env)->GetJavaVM(env, &self->vm);
    self->driver = (*env)->NewWeakGlobalRef(env, driver);
    self->scheduler = (*env)->GetFieldID(env, (*env)->GetObjectClass(env, driver), "scheduler",
                                         "L" OL_JAVA_MESOS "Scheduler;");
    for (size_t i = 0; i < N_TYPES; i++)
        self->types[i] = ol_java_find_type(java, type_names[i]);
    jclass scheduler =
        ol_java_failed(java) ? NULL : (*env)->FindClass(env, OL_JAVA_MESOS "Scheduler");
    for (size_t i = 0; i < NO_CALLBACK && !ol_java_failed(java); i++)
        self->methods[i] =
            (*env)->GetMethodID(env, scheduler, methods[i].name, methods[i].signature);
    if (!ol_java_failed(java))
        return self;
    ol_callbacks_free(self, env);
    return NULL;
}

void ol_callbacks_free(ol_callbacks *callbacks, JNIEnv *env)
{
    for (size_t i = 0; i < N_TYPES; i++)
        (*env)->DeleteGlobalRef(env, callbacks->types[i].class);
    (*env)->DeleteWeakGlobalRef(env, callbacks->driver);
    g_free(callbacks);
}

/* Heartbeats and inverse offers have no callback. */
static callback callback_for(const ol_event *event, bool is_return)
{
    switch (event->type) {
    case OL_EVENT(SUBSCRIBED):
        return !event->subscribed ? NO_CALLBACK : is_return ? REREGISTERED : REGISTERED;
    case OL_EVENT(OFFERS):
        return event->offers ? RESOURCE_OFFERS : NO_CALLBACK;
    case OL_EVENT(RESCIND):
        return event->rescind ? OFFER_RESCINDED : NO_CALLBACK;
    case OL_EVENT(UPDATE):
        return event->update ? STATUS_UPDATE : NO_CALLBACK;
    case OL_EVENT(MESSAGE):
        return event->message ? FRAMEWORK_MESSAGE : NO_CALLBACK;
    case OL_EVENT(FAILURE):
        if (!event->failure || !event->failure->agent_id)
            return NO_CALLBACK;
        return event->failure->executor_id ? EXECUTOR_LOST : SLAVE_LOST;
    case OL_EVENT(ERROR):
        return event->error ? ERROR : NO_CALLBACK;
    default:
        return NO_CALLBACK;
    }
}

/* An event may leave out the master, but a callback may not. */
static const Mesos__V1__MasterInfo *master_of(ol_arena *arena, const ol_event *event)
{
    return event->subscribed->master_info ? event->subscribed->master_info
                                          : OL_MESSAGE(arena, master_info);
}

/* Fills in the arguments that follow the driver. */
static void convert(const ol_callbacks *self, ol_java java, callback which, const ol_event *event,
                    jvalue *next)
{
#define PASS(type, message) (next++->l = ol_java_new_message(java, self->types[type], message))
    switch (which) {
    case REGISTERED:
        PASS(FRAMEWORK_ID, event->subscribed->framework_id);
        PASS(MASTER_INFO, master_of(java.arena, event));
        break;
    case REREGISTERED:
        PASS(MASTER_INFO, master_of(java.arena, event));
        break;
    case RESOURCE_OFFERS:
        next->l = ol_java_new_list(java, self->types[OFFER], (void *const *)event->offers->offers,
                                   event->offers->n_offers);
        break;
    case OFFER_RESCINDED:
        PASS(OFFER_ID, event->rescind->offer_id);
        break;
    case STATUS_UPDATE:
        PASS(TASK_STATUS, event->update->status);
        break;
    case FRAMEWORK_MESSAGE:
        PASS(EXECUTOR_ID, event->message->executor_id);
        PASS(AGENT_ID, event->message->agent_id);
        next->l = ol_java_new_bytes(
            java, (ol_bytes){event->message->data.data, event->message->data.len});
        break;
    case SLAVE_LOST:
        PASS(AGENT_ID, event->failure->agent_id);
        break;
    case EXECUTOR_LOST:
        PASS(EXECUTOR_ID, event->failure->executor_id);
        PASS(AGENT_ID, event->failure->agent_id);
        next->i = event->failure->status;
        break;
    case ERROR:
        next->l = ol_java_new_string(java, event->error->message);
        break;
    default:
        break;
    }
#undef PASS
}

static bool call_attached(const ol_callbacks *self, JNIEnv *env, callback which,
                          const ol_event *event)
{
    g_autoptr(ol_arena) arena = ol_arena_new();
    ol_java java = {env, arena};
    jvalue arguments[4] = {{.l = (*env)->NewLocalRef(env, self->driver)}};
    if (!arguments[0].l)
        return false;
    jobject scheduler = (*env)->GetObjectField(env, arguments[0].l, self->scheduler);
    convert(self, java, which, event, arguments + 1);
    if (!ol_java_failed(java))
        (*env)->CallVoidMethodA(env, scheduler, self->methods[which], arguments);
    if (!ol_java_failed(java))
        return true;
    (*env)->ExceptionDescribe(env); /* Prints the stack trace, and clears the exception. */
    return false;
}

/* As in Mesos, the thread is attached for one callback at a time. Between callbacks it keeps no
 * JVM from exiting, yet the threads that a callback starts are not daemons. Detaching also frees
 * the callback's local references. */
static bool call(const ol_callbacks *self, callback which, const ol_event *event)
{
    JavaVM *vm = self->vm;
    JNIEnv *env;
    if ((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_6) == JNI_OK)
        return call_attached(self, env, which, event);
    JavaVMAttachArgs thread = {JNI_VERSION_1_6, "mesos-driver", NULL};
    if ((*vm)->AttachCurrentThread(vm, (void **)&env, &thread) != JNI_OK)
        return false;
    bool returned = call_attached(self, env, which, event);
    (*vm)->DetachCurrentThread(vm);
    return returned;
}

static bool on_event(void *self, const ol_event *event, bool is_return)
{
    callback which = callback_for(event, is_return);
    return which == NO_CALLBACK || call(self, which, event);
}

static bool on_disconnected(void *self)
{
    return call(self, DISCONNECTED, NULL);
}

ol_actor_hooks ol_callbacks_hooks(ol_callbacks *callbacks)
{
    return (ol_actor_hooks){callbacks, on_event, on_disconnected};
}
