/* The native half of one MesosSchedulerDriver, which keeps its address in the field `__driver`. */
#ifndef OL_JNI_PEER_H
#define OL_JNI_PEER_H

#include "jni/callbacks.h"

/* Declares and begins a native method. `name` is as JNI mangles it: an overloaded method has its
 * argument types after "__". */
#define OL_NATIVE(type, name, ...)                                                                 \
    JNIEXPORT type JNICALL Java_org_apache_mesos_##name(JNIEnv *env, __VA_ARGS__);                 \
    JNIEXPORT type JNICALL Java_org_apache_mesos_##name(JNIEnv *env, __VA_ARGS__)

typedef struct {
    ol_actor *actor;
    ol_callbacks *callbacks;
    bool acknowledges;
} ol_peer;

/* NULL if an exception is pending, as there is for a driver that has been finalized. */
ol_peer *ol_peer_of(JNIEnv *env, jobject driver);

/* The constant of Protos.Status. */
jobject ol_peer_status(JNIEnv *env, ol_actor_status status);

#endif
