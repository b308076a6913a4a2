#include "server/base/text.h"

#include <collide/base.h>

size_t utf8_length(const char *bytes) {
    const unsigned char *at = (const unsigned char *)bytes;
    if (at[0] < 0x80) {
        return 1;
    }
    if (at[0] < 0xC2 || at[0] > 0xF4) {
        return 0;
    }
    /* The second byte's range rules out overlong forms, surrogates and what is past U+10FFFF. */
    int least = at[0] == 0xE0 ? 0xA0 : at[0] == 0xF0 ? 0x90 : 0x80;
    int most = at[0] == 0xED ? 0x9F : at[0] == 0xF4 ? 0x8F : 0xBF;
    if (at[1] < least || at[1] > most) {
        return 0;
    }
    size_t length = at[0] < 0xE0 ? 2 : at[0] < 0xF0 ? 3 : 4;
    for (size_t i = 2; i < length; i++) {
        if ((at[i] & 0xC0) != 0x80) {
            return 0;
        }
    }
    return length;
}

bool utf8_is_control(const char *bytes) {
    const unsigned char *at = (const unsigned char *)bytes;
    return at[0] < 0x20 || at[0] == 0x7F || (at[0] == 0xC2 && at[1] < 0xA0);
}

bool text_is_name(const char *text) {
    const char *at = text;
    while (*at >= ' ' && *at <= '~') {
        at++;
    }
    while (*at != '\0') {
        size_t length = utf8_length(at);
        if (length == 0 || utf8_is_control(at)) {
            return false;
        }
        at += length;
    }
    return at > text && at - text <= CLD_MAX_NAME;
}
