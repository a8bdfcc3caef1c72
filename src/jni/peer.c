/* The native methods that make, start, stop and free a driver. */
#include "jni/peer.h"

static jfieldID field_of(JNIEnv *env, jobject driver, const char *name, const char *type)
{
    return (*env)->ExceptionCheck(env)
               ? NULL
               : (*env)->GetFieldID(env, (*env)->GetObjectClass(env, driver), name, type);
}

/* For a field that only some versions of the Mesos jar have. */
static jfieldID optional_field_of(JNIEnv *env, jobject driver, const char *name, const char *type)
{
    if ((*env)->ExceptionCheck(env))
        return NULL;
    jfieldID field = field_of(env, driver, name, type);
    (*env)->ExceptionClear(env);
    return field;
}

static jobject value_of(JNIEnv *env, jobject driver, jfieldID field)
{
    return field ? (*env)->GetObjectField(env, driver, field) : NULL;
}

static ol_peer *load_peer(JNIEnv *env, jobject driver)
{
    jfieldID field = field_of(env, driver, "__driver", "J");
    return field ? (ol_peer *)(intptr_t)(*env)->GetLongField(env, driver, field) : NULL;
}

static void store_peer(JNIEnv *env, jobject driver, ol_peer *peer)
{
    (*env)->SetLongField(env, driver, field_of(env, driver, "__driver", "J"), (intptr_t)peer);
}

ol_peer *ol_peer_of(JNIEnv *env, jobject driver)
{
    ol_peer *peer = load_peer(env, driver);
    if (!peer)
        ol_java_throw((ol_java){.env = env}, "java/lang/IllegalStateException",
                      "the Mesos driver has been finalized");
    return peer;
}

jobject ol_peer_status(JNIEnv *env, ol_actor_status status)
{
    static const char *const names[] = {
        [OL_ACTOR_NOT_STARTED] = "DRIVER_NOT_STARTED",
        [OL_ACTOR_RUNNING] = "DRIVER_RUNNING",
        [OL_ACTOR_ABORTED] = "DRIVER_ABORTED",
        [OL_ACTOR_STOPPED] = "DRIVER_STOPPED",
    };
    jclass class = (*env)->FindClass(env, OL_JAVA_MESOS "Protos$Status");
    jfieldID constant =
        class ? (*env)->GetStaticFieldID(env, class, names[status], OL_JAVA_PROTO(Status)) : NULL;
    return constant ? (*env)->GetStaticObjectField(env, class, constant) : NULL;
}

static ol_subscription *read_subscription(ol_java java, jobject driver)
{
    JNIEnv *env = java.env;
    ol_subscription *subscription = OL_MESSAGE(java.arena, scheduler__call__subscribe);
    jobject framework =
        value_of(env, driver, field_of(env, driver, "framework", OL_JAVA_PROTO(FrameworkInfo)));
    subscription->framework_info =
        ol_java_read_message(java, framework, &mesos__v1__framework_info__descriptor);
    jobject roles = value_of(
        env, driver, optional_field_of(env, driver, "suppressedRoles", "Ljava/util/Collection;"));
    if (roles)
        subscription->suppressed_roles =
            ol_java_read_all(java, roles, NULL, &subscription->n_suppressed_roles);
    return subscription;
}

OL_NATIVE(void, MesosSchedulerDriver_initialize, jobject driver)
{
    g_autoptr(ol_arena) arena = ol_arena_new();
    ol_java java = {env, arena};
    const ol_subscription *subscription = read_subscription(java, driver);
    const char *master = ol_java_read_string(
        java, value_of(env, driver, field_of(env, driver, "master", "Ljava/lang/String;")));
    field_of(env, driver, "__driver", "J"); /* Throws now if there is nowhere to keep the peer. */
    jfieldID implicit = optional_field_of(env, driver, "implicitAcknowledgements", "Z");
    ol_callbacks *callbacks = ol_java_failed(java) ? NULL : ol_callbacks_new(java, driver);
    if (!callbacks)
        return;
    ol_peer *peer = g_new(ol_peer, 1);
    peer->callbacks = callbacks;
    peer->acknowledges = !implicit || (*env)->GetBooleanField(env, driver, implicit);
    peer->actor =
        ol_actor_new(master, subscription, peer->acknowledges, ol_callbacks_hooks(callbacks));
    store_peer(env, driver, peer);
}

OL_NATIVE(void, MesosSchedulerDriver_finalize, jobject driver)
{
    ol_peer *peer = load_peer(env, driver);
    if (!peer)
        return;
    ol_actor_free(peer->actor);
    store_peer(env, driver, NULL);
    ol_callbacks_free(peer->callbacks, env);
    g_free(peer);
}

static jobject perform(JNIEnv *env, jobject driver, ol_actor_status (*action)(ol_actor *))
{
    const ol_peer *peer = ol_peer_of(env, driver);
    return peer ? ol_peer_status(env, action(peer->actor)) : NULL;
}

OL_NATIVE(jobject, MesosSchedulerDriver_start, jobject driver)
{
    return perform(env, driver, ol_actor_start);
}

OL_NATIVE(jobject, MesosSchedulerDriver_abort, jobject driver)
{
    return perform(env, driver, ol_actor_abort);
}

OL_NATIVE(jobject, MesosSchedulerDriver_join, jobject driver)
{
    return perform(env, driver, ol_actor_join);
}

OL_NATIVE(jobject, MesosSchedulerDriver_stop, jobject driver, jboolean failover)
{
    const ol_peer *peer = ol_peer_of(env, driver);
    return peer ? ol_peer_status(env, ol_actor_stop(peer->actor, failover)) : NULL;
}

/* The release whose behaviour offerlab follows. "_1" is how JNI spells an underscore. */
OL_NATIVE(jobject, MesosNativeLibrary__1version, G_GNUC_UNUSED jclass library)
{
    jclass class = (*env)->FindClass(env, OL_JAVA_MESOS "MesosNativeLibrary$Version");
    jmethodID init = class ? (*env)->GetMethodID(env, class, "<init>", "(JJJ)V") : NULL;
    return init ? (*env)->NewObject(env, class, init, (jlong)1, (jlong)12, (jlong)0) : NULL;
}
