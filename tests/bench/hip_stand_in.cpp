// A HIP runtime with no GPU, for testing the hip client. It holds each call to HIP's rules and each
// launch to the code object's own metadata, computes an NN SGEMM in the kernel's place, and keeps a
// clock of its own. A broken rule ends the process with status 70.
//
// STAND_IN_LOG names a file for the calls. STAND_IN_WRONG, STAND_IN_FAULT and STAND_IN_KILL each
// give part of a name, whose kernel then errs, aborts, or has the whole run killed. An allocation of
// STAND_IN_MEMORY bytes or more fails, and the GPU that STAND_IN_ODD names has more compute units.

#include <elf.h>
#include <signal.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <string>
#include <vector>

#define REQUIRE(condition) \
  if (!(condition)) fprintf(stderr, "stand-in: line %d: %s\n", __LINE__, #condition), _exit(70)

namespace {

// A MessagePack value.
struct Value {
  unsigned long number = 0;
  std::string text;
  std::vector<Value> items;  // a map's keys and values, in turn

  const Value *find(const char *key) const {
    for (size_t i = 0; i < items.size(); i += 2)
      if (items[i].text == key) return &items[i + 1];
    return nullptr;
  }
  const Value &operator[](const char *key) const {
    REQUIRE(find(key));
    return *find(key);
  }
};

Value unpack(const unsigned char *&at) {
  const auto big_endian = [&](int bytes) {
    unsigned long number = 0;
    while (bytes--) number = number << 8 | *at++;
    return number;
  };
  Value value;
  const int tag = *at++;
  size_t items = 0, letters = 0;
  if (tag < 0x80) value.number = tag;
  else if (tag < 0x90) items = 2 * (tag & 15);
  else if (tag < 0xa0) items = tag & 15;
  else if (tag < 0xc0) letters = tag & 31;
  else if (tag >= 0xcc && tag <= 0xcf) value.number = big_endian(1 << (tag - 0xcc));
  else if (tag == 0xd9 || tag == 0xda) letters = big_endian(tag - 0xd8);
  else if (tag == 0xdc || tag == 0xde) items = big_endian(2) * (tag == 0xde ? 2 : 1);
  else REQUIRE(tag == 0xc2 || tag == 0xc3);
  value.text.assign(at, at + letters);
  at += letters;
  while (items--) value.items.push_back(unpack(at));
  return value;
}

std::map<char *, size_t> allocations;
int device_in_use = -1;
double clock_us;

bool is_allocated(const void *address, size_t bytes) {
  auto after = allocations.upper_bound((char *)address);
  return after != allocations.begin() && (--after, (char *)address + bytes <= after->first + after->second);
}

bool is_named(const char *variable, const std::string &name) {
  return getenv(variable) && name.find(getenv(variable)) != name.npos;
}

void note(const std::string &line) {
  FILE *log = fopen(getenv("STAND_IN_LOG"), "a");
  fprintf(log, "%s\n", line.c_str());
  fclose(log);
}

// The arguments are found by their positions in the manual, at the offsets in the metadata.
void sgemm(const std::vector<Value> &arguments, const char *bytes, float error) {
  const auto get = [&](auto value, int position) {
    REQUIRE(arguments[position][".size"].number == sizeof value);
    memcpy(&value, bytes + arguments[position][".offset"].number, sizeof value);
    return value;
  };
  const auto element = [&](int tensor, size_t row, size_t column, size_t batch) -> float & {
    float *at = get((float *)nullptr, tensor) + batch * get(0ul, 16 + tensor) + column * get(0u, 27 + tensor) + row;
    REQUIRE(is_allocated(at, sizeof *at));
    return *at;
  };
  for (size_t batch = 0; batch < get(0u, 25); ++batch)
    for (size_t j = 0; j < get(0u, 24); ++j)
      for (size_t i = 0; i < get(0u, 23); ++i) {
        float sum = 0;
        for (size_t k = 0; k < get(0u, 26); ++k) sum += element(2, i, k, batch) * element(3, k, j, batch);
        element(0, i, j, batch) = get(0.0, 21) * sum + get(0.0, 22) * element(1, i, j, batch) + error;
      }
}

}  // namespace

extern "C" {

const char *hipGetErrorName(int status) { return status == 2 ? "hipErrorOutOfMemory" : "hipErrorNotFound"; }
int hipGetDeviceCount(int *count) { return *count = 2, 0; }
int hipSetDevice(int device) { return note("device " + std::to_string(device)), device_in_use = device, 0; }
int hipDeviceSynchronize() { return 0; }

int hipGetDevicePropertiesR0600(char *properties, int device) {
  memset(properties, 0, 1472);
  strcpy(properties, "Stand-in");
  strcpy(properties + 1160, "gfx942:sramecc+:xnack-");
  *(int *)(properties + 388) = is_named("STAND_IN_ODD", std::to_string(device)) ? 304 : 4;
  return 0;
}

int hipMalloc(char **address, size_t bytes) {
  REQUIRE(device_in_use >= 0 && bytes > 0);
  if (getenv("STAND_IN_MEMORY") && bytes >= strtoul(getenv("STAND_IN_MEMORY"), nullptr, 10)) return 2;
  allocations[*address = (char *)memset(malloc(bytes), 0x5a, bytes)] = bytes;
  return 0;
}
int hipFree(char *address) {
  REQUIRE(allocations.erase(address));
  return free(address), 0;
}
int hipMemset(void *to, int value, size_t bytes) {
  REQUIRE(is_allocated(to, bytes));
  return memset(to, value, bytes), 0;
}
int hipMemcpyHtoD(void *to, const void *from, size_t bytes) {
  REQUIRE(is_allocated(to, bytes));
  note("upload " + std::to_string(bytes));
  return memcpy(to, from, bytes), 0;
}
int hipMemcpyDtoH(void *to, const void *from, size_t bytes) {
  REQUIRE(is_allocated(from, bytes));
  return memcpy(to, from, bytes), 0;
}

int hipModuleLoadData(Value **module, const unsigned char *image) {
  const auto *header = (const Elf64_Ehdr *)image;
  REQUIRE(header->e_machine == 224 && header->e_type == ET_DYN && (header->e_flags & 0xff) == 0x4c);
  const auto *segment = (const Elf64_Phdr *)(image + header->e_phoff);
  while (segment->p_type != PT_NOTE) ++segment;
  // An object that was linked from several has a note for each.
  *module = new Value;
  for (size_t at = 0; at < segment->p_filesz;) {
    const auto *note = (const Elf64_Nhdr *)(image + segment->p_offset + at);
    const unsigned char *content = (const unsigned char *)(note + 1) + sizeof "AMDGPU\0";
    const Value metadata = unpack(content);
    for (const Value &kernel : metadata["amdhsa.kernels"].items) (*module)->items.push_back(kernel);
    at += sizeof *note + sizeof "AMDGPU\0" + (note->n_descsz + 3) / 4 * 4;
  }
  return 0;
}
int hipModuleUnload(Value *module) { return delete module, 0; }
int hipModuleGetFunction(const Value **function, const Value *module, const char *name) {
  for (const Value &kernel : module->items)
    if (kernel[".name"].text == name) return *function = &kernel, 0;
  return 500;
}

int hipModuleLaunchKernel(const Value *kernel, unsigned groups, unsigned groups_y, unsigned groups_z, unsigned threads,
                          unsigned threads_y, unsigned threads_z, unsigned lds, void *, void **parameters, void **extra) {
  const std::string &name = (*kernel)[".name"].text;
  REQUIRE(groups > 0 && groups_y > 0 && groups_z > 0 && threads_y * threads_z == 1 && lds == 0);
  REQUIRE(threads > 0 && threads <= (*kernel)[".max_flat_workgroup_size"].number);
  REQUIRE(!parameters && extra[0] == (void *)1 && extra[2] == (void *)2 && extra[4] == (void *)3);
  REQUIRE(*(size_t *)extra[3] == (*kernel)[".kernarg_segment_size"].number);
  if (name == "flush_instruction_cache") return note("flush"), clock_us += 250, 0;

  const char *bytes = (const char *)extra[1];
  const std::vector<Value> &arguments = (*kernel)[".args"].items;
  for (const Value &argument : arguments) {
    if (argument[".value_kind"].text != "global_buffer") continue;
    const void *address = *(void *const *)(bytes + argument[".offset"].number);
    REQUIRE(!address || is_allocated(address, 1));
  }
  if (is_named("STAND_IN_FAULT", name)) abort();
  if (is_named("STAND_IN_KILL", name)) kill(getppid(), SIGKILL), _exit(0);
  note("launch " + std::to_string(groups) + " " + std::to_string(threads) + " " + std::to_string(*(size_t *)bytes) + " " + name +
       " " + std::to_string(device_in_use));
  // Tensile's kernels are only timed.
  const Value *first = arguments[0].find(".name");
  if (!first || first->text != "Gemm info") {
    REQUIRE(groups_y * groups_z == 1);
    sgemm(arguments, bytes, is_named("STAND_IN_WRONG", name));
  }
  // A kernel takes 125 microseconds for each 16 of its DepthU, the last number of its tile's name.
  const size_t tile = name.find("_MI");
  clock_us += 125.0 / 16 * (tile == name.npos ? 16 : atoi(&name[name.rfind('x', tile) + 1]));
  return 0;
}

int hipEventCreate(double **event) { return *event = new double(-1), 0; }
int hipEventDestroy(double *event) { return delete event, 0; }
int hipEventRecord(double *event, void *) { return *event = clock_us, 0; }
int hipEventSynchronize(double *) { return note("sync"), 0; }
int hipEventElapsedTime(float *milliseconds, double *start, double *stop) {
  REQUIRE(*start >= 0 && *stop >= *start);
  return *milliseconds = (*stop - *start) / 1000, 0;
}
}
