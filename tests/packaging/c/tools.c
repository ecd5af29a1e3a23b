#include <statwright/tools.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  const char* request =
      "{\"command\": \"eval\", \"pack\": \"phoenix\", \"formula\": \"entity(agility = 7, luck = 5).armor_class\"}";
  char* reply = sw_tools_call(sw_str(request), NULL);
  const char* value = strstr(reply, "\"value\":");
  if (value) {
    printf("%g\n", strtod(strchr(value, ':') + 1, NULL));
  } else {
    puts(reply);
  }
  sw_tools_free(reply);
  return 0;
}
