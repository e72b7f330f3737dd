# Drafted by rocsmith from {{ log }}, for {{ target }}.
# Problem types and sizes are in order of their share of the multiply-adds, so cut from the end.
# `rocsmith bench plan` counts the kernels after each change.
{%- for line in left_out %}
# {{ line }}
{%- endfor %}
GlobalParameters:
  MinimumRequiredVersion: {{ version }}
  {%- if let Some(isa) = isa %}
  ISA: [[{{ isa }}]]
  {%- endif %}
  NumWarmups: 10
  SyncsPerBenchmark: 3
  EnqueuesPerSync: 20
  KernelTime: true
  SleepPercent: 0
  CSVExportWinner: true

BenchmarkProblems:
{%- for problem in problems %}
  # This problem type has {{ problem.share }} of the work.
  - - OperationType: GEMM
      {%- for (key, value) in problem.settings %}
      {{ key }}: {{ value }}
      {%- endfor %}
    - ForkParameters:
      {%- if let Some(forks) = problem.forks %} # Permutations: {{ forks.permutations }}
        - {{ forks.tile_key }}:
            # {{ forks.tile_legend }}
            {%- for tile in forks.tiles %}
            - [{{ tile.numbers }}] # {{ tile.remark }}
            {%- endfor %}
        - DepthU: [{{ forks.depths }}]
        {%- if forks.is_split %}
        # Some sizes have too few tiles to fill the GPU, unless K is split.
        {%- endif %}
        - GlobalSplitU: [{{ forks.splits }}]
        {%- for (key, value) in forks.constants %}
        - {{ key }}: [{{ value }}]
        {%- endfor %}
      {%- else %} []
      {%- endif %}
      BenchmarkFinalParameters:
        - ProblemSizes:
            # M, N, batch, K, and then ldd, ldc, lda, ldb where the matrices are padded
            {%- for size in problem.sizes %}
            - Exact: [{{ size.numbers }}] # {{ size.remark }}
            {%- endfor %}
        {%- if let Some(types) = problem.bias_types %}
        - BiasTypeArgs: [{{ types }}]
        {%- endif %}
        {%- if !problem.activations.is_empty() %}
        - ActivationArgs:
            {%- for activation in problem.activations %}
            - [Enum: {{ activation }}]
            {%- endfor %}
        {%- endif %}
{% endfor %}
LibraryLogic:
  ScheduleName: {{ schedule }}
  ArchitectureName: {{ target }}
  LibraryType: Equality

