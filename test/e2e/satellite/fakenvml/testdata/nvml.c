// The part of NVML that the node agent calls. Each call reads the file "cards" beside the library:
//   card UUID MAJOR MINOR TOTAL_MIB USED_MIB LOST PRODUCT
//   process PID USED_MIB            (of the card above)
// Without that file, the kernel module counts as not loaded.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { SUCCESS = 0, INSUFFICIENT_SIZE = 7, DRIVER_NOT_LOADED = 9, GPU_IS_LOST = 15 };
enum { MAX_PROCESSES = 32 };

struct memory { unsigned version; uint64_t total, reserved, free, used; };
struct process { unsigned pid; uint64_t used; unsigned gpu_instance, compute_instance; };
struct card {
  char uuid[96], product[96];
  int major, minor, lost;
  unsigned total, used, count;
  struct process processes[MAX_PROCESSES];
};

// scan fills in the card of that index, and returns the number of cards or -1.
static int scan(int index, struct card *card) {
  Dl_info self;
  char line[4096];
  dladdr((void *)scan, &self);
  snprintf(line, sizeof line, "%.*s/cards", (int)(strrchr(self.dli_fname, '/') - self.dli_fname), self.dli_fname);
  FILE *file = fopen(line, "r");
  if (!file) return -1;
  int cards = 0;
  while (fgets(line, sizeof line, file)) {
    unsigned pid, used;
    if (strncmp(line, "card ", 5) == 0 && cards++ == index)
      sscanf(line, "card %95s %d %d %u %u %d %95[^\n]", card->uuid, &card->major, &card->minor, &card->total,
             &card->used, &card->lost, card->product);
    else if (card && cards - 1 == index && card->count < MAX_PROCESSES && sscanf(line, "process %u %u", &pid, &used) == 2)
      card->processes[card->count++] = (struct process){.pid = pid, .used = (uint64_t)used << 20};
  }
  fclose(file);
  return cards;
}

// A card's handle points at its place in here.
static char handles[256];

#define LOAD(handle) \
  struct card card = {0}; \
  if (scan((handle) - handles, &card) <= (handle) - handles || card.lost) return GPU_IS_LOST

int nvmlInit_v2(void) { return scan(-1, NULL) < 0 ? DRIVER_NOT_LOADED : SUCCESS; }

const char *nvmlErrorString(int result) { return result == DRIVER_NOT_LOADED ? "Driver Not Loaded" : "Unknown Error"; }

int nvmlSystemGetDriverVersion(char *version, unsigned size) {
  snprintf(version, size, "580.0-simulated");
  return SUCCESS;
}

int nvmlDeviceGetCount_v2(unsigned *count) {
  int cards = scan(-1, NULL);
  *count = cards < 0 ? 0 : cards;
  return cards < 0 ? DRIVER_NOT_LOADED : SUCCESS;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, char **handle) {
  LOAD(handles + index);
  *handle = handles + index;
  return SUCCESS;
}

int nvmlDeviceGetUUID(char *handle, char *uuid, unsigned size) {
  LOAD(handle);
  snprintf(uuid, size, "%s", card.uuid);
  return SUCCESS;
}

int nvmlDeviceGetName(char *handle, char *name, unsigned size) {
  LOAD(handle);
  snprintf(name, size, "%s", card.product);
  return SUCCESS;
}

int nvmlDeviceGetCudaComputeCapability(char *handle, int *major, int *minor) {
  LOAD(handle);
  *major = card.major;
  *minor = card.minor;
  return SUCCESS;
}

int nvmlDeviceGetMemoryInfo_v2(char *handle, struct memory *memory) {
  LOAD(handle);
  memory->total = (uint64_t)card.total << 20;
  memory->used = (uint64_t)card.used << 20;
  memory->free = memory->total - memory->used;
  return SUCCESS;
}

int nvmlDeviceGetComputeRunningProcesses_v3(char *handle, unsigned *count, struct process *processes) {
  LOAD(handle);
  unsigned room = *count;
  *count = card.count;
  if (room < card.count) return INSUFFICIENT_SIZE;
  memcpy(processes, card.processes, card.count * sizeof *processes);
  return SUCCESS;
}

// Every process both computes and draws, so a reader that counts one twice is caught.
int nvmlDeviceGetGraphicsRunningProcesses_v3(char *handle, unsigned *count, struct process *processes) {
  return nvmlDeviceGetComputeRunningProcesses_v3(handle, count, processes);
}
