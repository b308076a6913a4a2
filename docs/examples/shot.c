/* One frame of a game on level.tmj: moves two players, and judges a shot as the shooter saw it.
 *     collided level.tmj &
 *     cc shot.c $(pkg-config --cflags --libs collide-client) -o shot && ./shot [ADDRESS]
 */
#include <collide/client.h>
#include <stdio.h>
#include <stdlib.h>

static collide_value *checked(collide_value *reply) {
    if (!collide_ok(reply)) {
        (void)fprintf(stderr, "%s: %s\n", collide_error_code(reply), collide_error_message(reply));
        exit(1);
    }
    return reply;
}

int main(int argc, char **argv) {
    const char *world = "c-match";
    collide_client *client =
        collide_open(&(collide_options){.address = argc > 1 ? argv[1] : NULL, .world = world});
    collide_free(checked(
        collide_call(client, "{'op':'world-create','world':%s,'base':'default','ttl':60}", world)));
    collide_free(checked(collide_call(client, "{'op':'put','colliders':{"
                                              "'ann':{'radius':6,'tags':['player']},"
                                              "'bob':{'radius':6,'tags':['player']}}}")));
    collide_free(checked(
        collide_call(client, "{'op':'tick','tick':1,'poses':{'ann':[40,164],'bob':[110,170]}}")));

    /* Ann lands on the floor. Bob jumps, but she has shot at where he was. One write, one wait. */
    collide_send(client, "{'op':'slide','moves':{'ann':[%g,%g],'bob':[0,-40]}}", 8.0, 20.0);
    collide_send(client, "{'op':'tick','tick':%d}", 2);
    collide_send(client,
                 "{'op':'shoot','from':[48,170],'to':[400,170],'shooter':%s,'reach':8,'at':1}",
                 "ann");
    collide_send(client, "{'op':'visible','viewers':['ann'],'targets':['player']}");
    collide_value *slid = checked(collide_receive(client));
    collide_free(checked(collide_receive(client)));
    collide_value *shot = checked(collide_receive(client));
    collide_value *sight = checked(collide_receive(client));

    const collide_value *to = collide_get(collide_get(collide_get(slid, "moves"), "ann"), "to");
    printf("ann is at %g,%g\n", collide_number(collide_at(to, 0)),
           collide_number(collide_at(to, 1)));
    const collide_value *hits = collide_at(collide_get(shot, "shots"), 0);
    for (const collide_value *hit = collide_first(hits); hit != NULL; hit = collide_next(hit)) {
        printf("ann hits %s\n", collide_string(collide_get(hit, "name")));
    }
    const collide_value *seen = collide_get(collide_get(sight, "sees"), "ann");
    for (const collide_value *name = collide_first(seen); name != NULL; name = collide_next(name)) {
        printf("ann sees %s\n", collide_string(name));
    }
    collide_free(slid);
    collide_free(shot);
    collide_free(sight);
    collide_free(checked(collide_call(client, "{'op':'world-drop','world':%s}", world)));
    collide_close(client);
    return 0;
}
