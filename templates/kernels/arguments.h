// ---- The arguments, which are the same for every kernel.

struct Problem {
{%- for argument in self::ARGUMENTS %}
  {{ argument.c_type }}{{ argument.name }};
{%- endfor %}
};
#define PARAMETERS {% for argument in self::ARGUMENTS %}{% if loop.index0 % 4 == 0 %}\
  {% endif %}{{ argument.c_type }}{{ argument.name }}{% if !loop.last %}, {% endif %}{% endfor %}
#define ARGUMENTS {% for argument in self::ARGUMENTS %}{% if loop.index0 % 8 == 0 %}\
  {% endif %}{{ argument.name }}{% if !loop.last %}, {% endif %}{% endfor %}
