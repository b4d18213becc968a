# On a tag such as v0.2.0, drafts a release with the npm tarball and the command for each system.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  tarball:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/tools
      - name: Check that the tag is the package's version
        run: test "$GITHUB_REF_NAME" = "v$(node --print 'require("./package.json").version')"
      - run: npm run build && npm pack --ignore-scripts
      - uses: actions/upload-artifact@v4
        with:
          name: tarball
          path: shaderlens-*.tgz

  command:
    strategy:
      matrix:
        include:
          # The oldest runner, since the program needs a glibc as new as its builder's.
          - { runner: ubuntu-22.04, system: linux-x64 }
          - { runner: macos-latest, system: macos-arm64 }
          - { runner: windows-latest, system: windows-x64, suffix: .exe }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      PROGRAM: shaderlens${{ matrix.suffix }}
      SYSTEM: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update && rustup default stable
      - run: cargo build --release --locked && cp "target/release/$PROGRAM" .
      - name: Check that it reads a code
        run: |
          "./$PROGRAM" scan www/page/assets/sample.jpg | grep PKG-20481
      - run: tar -czf "shaderlens-$GITHUB_REF_NAME-$SYSTEM.tar.gz" "$PROGRAM" README.md LICENSE-*
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: shaderlens-*.tar.gz

  release:
    needs: [tarball, command]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" --notes "See CHANGELOG.md." shaderlens-*
        env:
          GH_TOKEN: ${{ github.token }}
