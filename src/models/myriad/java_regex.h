/* Java's regular expressions in PCRE's spelling. */
#ifndef OL_MODELS_MYRIAD_JAVA_REGEX_H
#define OL_MODELS_MYRIAD_JAVA_REGEX_H

/* Respells \uXXXX, \p{Lower} and its kin, and classes that nest, intersect or have a hyphen after
 * \w. The rest is copied, mistakes included. The caller frees the result. */
char *ol_java_regex_to_pcre(const char *java);

#endif
