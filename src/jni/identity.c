#include "jni/identity.h"

#include <string.h>

void ol_identity_set(ol_identity *identity, const ol_subscription *subscription)
{
    ol_arena *arena = ol_arena_new();
    ol_subscription *copy = ol_message_copy(arena, subscription);
    ol_framework_info *info = copy->framework_info;
    if (*info->user == '\0')
        info->user = (char *)g_get_user_name();
    ol_identity_clear(identity);
    *identity = (ol_identity){arena, copy};
}

void ol_identity_clear(ol_identity *identity)
{
    g_clear_pointer(&identity->arena, ol_arena_free);
}

void ol_identity_set_id(ol_identity *identity, Mesos__V1__FrameworkID *id)
{
    identity->subscription->framework_info->id = id;
    ol_identity_set(identity, identity->subscription);
}

bool ol_identity_has(const ol_identity *identity, ol_capability capability)
{
    const ol_framework_info *info = identity->subscription->framework_info;
    for (size_t i = 0; i < info->n_capabilities; i++) {
        if (info->capabilities[i]->type == capability)
            return true;
    }
    return false;
}

static bool lists(char *const *roles, size_t n_roles, const char *role)
{
    for (size_t i = 0; i < n_roles; i++) {
        if (strcmp(roles[i], role) == 0)
            return true;
    }
    return false;
}

/* Naming no role names them all. */
static void set_suppressed(ol_identity *identity, char *const *named, size_t n_named, bool suppress)
{
    ol_subscription next = *identity->subscription;
    ol_framework_info *info = next.framework_info;
    bool is_multi_role = ol_identity_has(identity, OL_CAPABILITY(MULTI_ROLE));
    char **roles = is_multi_role ? info->roles : &info->role;
    size_t n_roles = is_multi_role ? info->n_roles : 1, n_suppressed = 0;
    char **suppressed = OL_NEW_ARRAY(identity->arena, char *, n_roles);
    for (size_t i = 0; i < n_roles; i++) {
        bool is_named = n_named == 0 || lists(named, n_named, roles[i]);
        if (is_named ? suppress : lists(next.suppressed_roles, next.n_suppressed_roles, roles[i]))
            suppressed[n_suppressed++] = roles[i];
    }
    next.suppressed_roles = suppressed;
    next.n_suppressed_roles = n_suppressed;
    ol_identity_set(identity, &next);
}

void ol_identity_follow(ol_identity *identity, const ol_call *call)
{
    if (call->type == OL_CALL(SUPPRESS)) {
        set_suppressed(identity, call->suppress ? call->suppress->roles : NULL,
                       call->suppress ? call->suppress->n_roles : 0, true);
    } else if (call->type == OL_CALL(REVIVE)) {
        set_suppressed(identity, call->revive ? call->revive->roles : NULL,
                       call->revive ? call->revive->n_roles : 0, false);
    } else if (call->type == OL_CALL(UPDATE_FRAMEWORK)) {
        ol_framework_info info = *call->update_framework->framework_info;
        info.id = identity->subscription->framework_info->id;
        ol_subscription next = MESOS__V1__SCHEDULER__CALL__SUBSCRIBE__INIT;
        next.framework_info = &info;
        next.suppressed_roles = call->update_framework->suppressed_roles;
        next.n_suppressed_roles = call->update_framework->n_suppressed_roles;
        next.offer_constraints = call->update_framework->offer_constraints;
        ol_identity_set(identity, &next);
    }
}
