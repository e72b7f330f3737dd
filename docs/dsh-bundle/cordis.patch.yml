# rocsmith must be installed and on PATH: a cold `cargo xtask` outlasts dsh's start-up limit.
# To confine it, add `--allow` and a folder to `args`.
- insert:
    - id: mcp-amdgpu
      name: '@deepseek-ai/dsh-mcp-client'
      config:
        serverName: amdgpu
        transport: stdio
        command: rocsmith
        args: [inspect, mcp]
        failOnStartupError: true
