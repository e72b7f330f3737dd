# The counters that the starter panels use, in the format of rocprofiler-sdk's catalogue.
rocprofiler-sdk:
  counters-schema-version: 1
  counters:
  - name: GRBM_COUNT
    description: Clock cycles that passed while the kernel was profiled.
    definitions:
    - architectures: [gfx90a, gfx942, gfx950]
  - name: GRBM_GUI_ACTIVE
    description: Clock cycles in which the GPU had work.
    definitions:
    - architectures: [gfx90a, gfx942, gfx950]
  - name: SQ_ACCUM_PREV_HIRES
    description: Adds up the level counter collected before it, once a cycle.
    definitions:
    - architectures: [gfx90a, gfx942, gfx950]
  - name: SQ_BUSY_CU_CYCLES
    description: Time that compute units spent busy, in units of four cycles.
    definitions:
    - architectures: [gfx90a, gfx942, gfx950]
  - name: SQ_INSTS_LDS
    description: LDS instructions issued.
    definitions:
    - architectures: [gfx90a, gfx942, gfx950]
  - name: SQ_INSTS_SALU
    description: Scalar ALU instructions issued.
    definitions:
    - architectures: [gfx90a, gfx942, gfx950]
  - name: SQ_INSTS_VALU
    description: Vector ALU instructions issued.
    definitions:
    - architectures: [gfx90a, gfx942, gfx950]
  - name: SQ_INSTS_VALU_MFMA_MOPS_F16
    description: Matrix operations on 16-bit floats, in units of 512.
    definitions:
    - architectures: [gfx90a, gfx942, gfx950]
  - name: SQ_INSTS_VALU_MFMA_MOPS_F6F4
    description: Matrix operations on 6-bit and 4-bit floats, in units of 512.
    definitions:
    - architectures: [gfx950]
  - name: SQ_INSTS_VALU_MFMA_MOPS_F8
    description: Matrix operations on 8-bit floats, in units of 512.
    definitions:
    - architectures: [gfx942, gfx950]
  - name: SQ_INST_LEVEL_LDS
    description: LDS instructions in flight.
    definitions:
    - architectures: [gfx90a, gfx942, gfx950]
  - name: SQ_WAVES
    description: Wavefronts started.
    definitions:
    - architectures: [gfx90a, gfx942, gfx950]
  - name: SQ_WAVE_CYCLES
    description: Time that wavefronts were resident, in units of four cycles.
    definitions:
    - architectures: [gfx90a, gfx942, gfx950]
  - name: TCC_EA0_RDREQ_sum
    description: Reads that left the L2 cache for memory, over all channels.
    definitions:
    - architectures: [gfx942, gfx950]
  - name: TCC_EA_RDREQ_sum
    description: Reads that left the L2 cache for memory, over all channels.
    definitions:
    - architectures: [gfx90a]
  - name: TCC_HIT_sum
    description: L2 lookups that found their line, over all channels.
    definitions:
    - architectures: [gfx90a, gfx942, gfx950]
  - name: TCC_MISS_sum
    description: L2 lookups that did not find their line, over all channels.
    definitions:
    - architectures: [gfx90a, gfx942, gfx950]
  - name: TCC_NORMAL_EVICT_sum
    description: L2 lines pushed out to make room, over all channels.
    definitions:
    - architectures: [gfx90a, gfx942, gfx950]
  - name: TCC_REQ
    description: Requests to one L2 channel.
    definitions:
    - architectures: [gfx90a, gfx942, gfx950]
