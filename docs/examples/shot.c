/* Validates a shot in the world as the shooter saw it. With collided running:
 *     cc shot.c $(pkg-config --cflags --libs collide-client) -o shot && ./shot [ADDRESS]
 */
#include <collide/client.h>
#include <stdio.h>

int main(int argc, char **argv) {
    collide_options options = {.address = argc > 1 ? argv[1] : NULL, .world = "c-match"};
    collide_client *client = collide_open(&options);
    collide_free(collide_call(client, "{'op':'world-create','world':%s,'ttl':60}", options.world));
    collide_free(collide_call(client, "{'op':'put','name':'bob','collider':{'radius':1}}"));
    collide_free(collide_call(client, "{'op':'tick','tick':1,'poses':{'bob':[9,0]}}"));
    collide_free(collide_call(client, "{'op':'tick','tick':2,'poses':{'bob':[9,4]}}"));
    collide_value *verdict = collide_call(
        client, "{'op':'validate-hit','target':%s,'from':[0,2],'to':[20,2],'at':%g}", "bob", 1.5);
    bool valid = collide_true(collide_get(verdict, "valid"));
    puts(collide_ok(verdict) ? collide_string(collide_get(verdict, "reason"))
                             : collide_error_message(verdict));
    collide_free(verdict);
    collide_free(collide_call(client, "{'op':'world-drop','world':%s}", options.world));
    collide_close(client);
    return valid ? 0 : 1;
}
