// Uses both installed libraries from C++.
#include <collide/client.h>
#include <collide/collide.h>

#include <cstdio>
#include <string>

int main(int argc, char **argv) {
    collide_options options{};
    options.address = argc > 1 ? argv[1] : "unix:";
    collide_client *client = collide_open(&options);
    collide_value *reply = collide_call(client, "{'op':'ping'}");
    std::string version = collide_string(collide_get(reply, "version"));
    collide_free(reply);
    collide_close(client);
    std::puts(version.c_str());
    return version == CLD_VERSION && *cld_status_text(CLD_OK) != '\0' ? 0 : 1;
}
