// Holds a pod's namespaces until it is killed.
#include <unistd.h>

int main(void) {
  for (;;) pause();
}
