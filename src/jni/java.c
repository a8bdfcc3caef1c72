#include "jni/java.h"

bool ol_java_failed(ol_java java)
{
    return (*java.env)->ExceptionCheck(java.env);
}

void ol_java_throw(ol_java java, const char *class_name, const char *message)
{
    JNIEnv *env = java.env;
    jclass class = ol_java_failed(java) ? NULL : (*env)->FindClass(env, class_name);
    if (class)
        (*env)->ThrowNew(env, class, message);
}

static bool is_readable(ol_java java, jobject object)
{
    if (!object)
        ol_java_throw(java, "java/lang/NullPointerException", "the Mesos driver was given null");
    return !ol_java_failed(java);
}

/* Calls a method that takes nothing and returns an object. */
static jobject ask(ol_java java, jobject object, const char *name, const char *signature)
{
    JNIEnv *env = java.env;
    if (!is_readable(java, object))
        return NULL;
    jclass class = (*env)->GetObjectClass(env, object);
    jmethodID method = (*env)->GetMethodID(env, class, name, signature);
    (*env)->DeleteLocalRef(env, class);
    jobject result = method ? (*env)->CallObjectMethod(env, object, method) : NULL;
    return ol_java_failed(java) ? NULL : result;
}

ProtobufCBinaryData ol_java_read_bytes(ol_java java, jbyteArray array)
{
    JNIEnv *env = java.env;
    if (!is_readable(java, array))
        return (ProtobufCBinaryData){0};
    jsize length = (*env)->GetArrayLength(env, array);
    uint8_t *data = OL_NEW_ARRAY(java.arena, uint8_t, (size_t)length);
    (*env)->GetByteArrayRegion(env, array, 0, length, (jbyte *)data);
    return (ProtobufCBinaryData){(size_t)length, data};
}

void *ol_java_read_message(ol_java java, jobject message, const ProtobufCMessageDescriptor *type)
{
    jbyteArray array = ask(java, message, "toByteArray", "()[B");
    ProtobufCBinaryData bytes = ol_java_read_bytes(java, array);
    (*java.env)->DeleteLocalRef(java.env, array);
    if (ol_java_failed(java))
        return NULL;
    ol_error err;
    void *read = ol_message_unpack(java.arena, type, (ol_bytes){bytes.data, bytes.len}, &err);
    if (!read) {
        ol_error_wrap(&err, "not a whole %s", type->short_name);
        ol_java_throw(java, "java/lang/IllegalArgumentException", err.message);
    }
    return read;
}

/* Strings go by way of UTF-16, since JNI's "UTF" is not UTF-8. */
char *ol_java_read_string(ol_java java, jstring string)
{
    JNIEnv *env = java.env;
    if (!is_readable(java, string))
        return NULL;
    jsize length = (*env)->GetStringLength(env, string);
    jchar *units = OL_NEW_ARRAY(java.arena, jchar, (size_t)length + 1);
    (*env)->GetStringRegion(env, string, 0, length, units);
    char *text = g_utf16_to_utf8(units, length, NULL, NULL, NULL);
    if (!text)
        ol_java_throw(java, "java/lang/IllegalArgumentException", "a string is not valid Unicode");
    return ol_arena_adopt(java.arena, text, g_free);
}

jstring ol_java_new_string(ol_java java, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    glong length;
    g_autofree jchar *units = g_utf8_to_utf16(valid, -1, NULL, &length, NULL);
    return ol_java_failed(java) ? NULL : (*java.env)->NewString(java.env, units, (jsize)length);
}

void *ol_java_read_all(ol_java java, jobject collection, const ProtobufCMessageDescriptor *type,
                       size_t *n)
{
    JNIEnv *env = java.env;
    jobjectArray array = ask(java, collection, "toArray", "()[Ljava/lang/Object;");
    *n = array ? (size_t)(*env)->GetArrayLength(env, array) : 0;
    void **items = OL_NEW_ARRAY(java.arena, void *, *n);
    for (size_t i = 0; i < *n && !ol_java_failed(java); i++) {
        jobject item = (*env)->GetObjectArrayElement(env, array, (jsize)i);
        items[i] = type ? ol_java_read_message(java, item, type) : ol_java_read_string(java, item);
        (*env)->DeleteLocalRef(env, item);
    }
    if (!ol_java_failed(java))
        return items;
    *n = 0;
    return NULL;
}

ol_java_type ol_java_find_type(ol_java java, const char *name)
{
    JNIEnv *env = java.env;
    const char *path = ol_arena_printf(java.arena, OL_JAVA_MESOS "Protos$%s", name);
    jclass class = ol_java_failed(java) ? NULL : (*env)->FindClass(env, path);
    if (!class)
        return (ol_java_type){0};
    ol_java_type type = {(*env)->NewGlobalRef(env, class), NULL};
    type.parse = (*env)->GetStaticMethodID(env, class, "parseFrom",
                                           ol_arena_printf(java.arena, "([B)L%s;", path));
    (*env)->DeleteLocalRef(env, class);
    return type;
}

jbyteArray ol_java_new_bytes(ol_java java, ol_bytes bytes)
{
    JNIEnv *env = java.env;
    jbyteArray array = ol_java_failed(java) ? NULL : (*env)->NewByteArray(env, (jsize)bytes.length);
    if (array && bytes.length > 0)
        (*env)->SetByteArrayRegion(env, array, 0, (jsize)bytes.length, (const jbyte *)bytes.data);
    return array;
}

jobject ol_java_new_message(ol_java java, ol_java_type type, const void *message)
{
    JNIEnv *env = java.env;
    jbyteArray array = ol_java_new_bytes(java, ol_message_pack(java.arena, message));
    if (!array)
        return NULL;
    jobject object = (*env)->CallStaticObjectMethod(env, type.class, type.parse, array);
    bool failed = ol_java_failed(java);
    (*env)->DeleteLocalRef(env, array);
    return failed ? NULL : object;
}

jobject ol_java_new_list(ol_java java, ol_java_type type, void *const *messages, size_t n)
{
    JNIEnv *env = java.env;
    jclass class = ol_java_failed(java) ? NULL : (*env)->FindClass(env, "java/util/ArrayList");
    if (!class)
        return NULL;
    jmethodID add = (*env)->GetMethodID(env, class, "add", "(Ljava/lang/Object;)Z");
    jobject list =
        (*env)->NewObject(env, class, (*env)->GetMethodID(env, class, "<init>", "(I)V"), (jint)n);
    for (size_t i = 0; i < n && !ol_java_failed(java); i++) {
        jobject item = ol_java_new_message(java, type, messages[i]);
        if (item)
            (*env)->CallBooleanMethod(env, list, add, item);
        (*env)->DeleteLocalRef(env, item);
    }
    return ol_java_failed(java) ? NULL : list;
}
