name: Tools
description: Node and Rust, and a cache of all that the npm scripts install and build.

runs:
  using: composite
  steps:
    - uses: actions/setup-node@v4
      with:
        node-version: 22
    - run: rustup update stable --no-self-update && rustup default stable
      shell: bash
    - uses: actions/cache@v4
      with:
        path: |
          ~/.cache/shaderlens
          ~/.cargo/registry
          target
        key: ${{ github.job }}-${{ runner.os }}-${{ hashFiles('Cargo.lock', 'scripts/requirements.txt') }}
