{
  "targets": [
    {
      "target_name": "opencl",
      "sources": ["native/addon.cc", "native/loader.cc"],
      "dependencies": ["pixel-loops"],
      "include_dirs": ["<!(node -p \"require('node-addon-api').include_dir\")"],
      "defines": ["NAPI_VERSION=8", "NAPI_CPP_EXCEPTIONS", "NODE_ADDON_API_DISABLE_DEPRECATED"],
      "cflags!": ["-fno-exceptions", "-O3"],
      "cflags_cc!": ["-fno-exceptions"],
      "cflags_cc": ["-O2", "-fvisibility=hidden"],
      "conditions": [
        ["OS=='linux'", { "libraries": ["-ldl"] }],
        ["OS=='win'", { "defines!": ["_HAS_EXCEPTIONS=0"], "defines": ["_HAS_EXCEPTIONS=1"] }]
      ],
      "xcode_settings": { "GCC_ENABLE_CPP_EXCEPTIONS": "YES", "GCC_SYMBOLS_PRIVATE_EXTERN": "YES" },
      "msvs_settings": { "VCCLCompilerTool": { "ExceptionHandling": 1 } }
    },
    {
      "target_name": "pixel-loops",
      "type": "static_library",
      "sources": ["native/pixel-loops.cc"],
      "cflags_cc": ["-O3", "-fPIC", "-ffp-contract=off", "-fvisibility=hidden"],
      "xcode_settings": { "OTHER_CPLUSPLUSFLAGS": ["-O3", "-ffp-contract=off"], "GCC_SYMBOLS_PRIVATE_EXTERN": "YES" }
    }
  ],
  "conditions": [
    [
      "OS=='linux'",
      {
        "targets": [
          {
            "target_name": "recorder",
            "type": "loadable_module",
            "sources": ["native/recorder/recorder.cc", "native/loader.cc"],
            "cflags!": ["-fno-exceptions", "-O3"],
            "cflags_cc!": ["-fno-exceptions"],
            "cflags_cc": ["-O2", "-fvisibility=hidden", "-fvisibility-inlines-hidden"],
            "ldflags": ["-Wl,-Bsymbolic", "-Wl,-z,nodelete", "-s"],
            "libraries": ["-ldl"]
          }
        ]
      }
    ]
  ]
}
