#ifndef OFFERLAB_ERROR_H
#define OFFERLAB_ERROR_H

/* Why a call failed, ready to show to a person. The caller owns it, usually on the stack. */
typedef struct ol_error {
    char message[2048];
} ol_error;

#endif
