/* Where the stand-in for libmesos is, which JVM frameworks load. */
#ifndef OL_ENGINE_JNI_LIBRARY_H
#define OL_ENGINE_JNI_LIBRARY_H

/* Beside the running program or in ../lib; NULL if it is in neither. The caller frees it. */
char *ol_jni_library_find(void);

#endif
