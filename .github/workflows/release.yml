# A tag such as v0.2.0 builds the packages, tries each, and attaches them to a draft release. Nothing is published.
name: release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  package:
    strategy:
      matrix:
        include:
          - { runner: ubuntu-24.04, option: --old-glibc }
          - { runner: ubuntu-24.04-arm, option: --old-glibc }
          - { runner: macos-15, option: "" }
          - { runner: macos-15-intel, option: "" }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v7
      - run: scripts/package dist ${{ matrix.option }}
      - name: Require the tag's version
        run: ls dist/teachreplay-"${GITHUB_REF_NAME#v}"-*.tar.gz
      - name: Provide a browser
        if: runner.os == 'Linux'
        run: |
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          command -v google-chrome || npx --yes playwright install --with-deps --only-shell chromium
      - run: tools/run try-packages dist
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.runner }}
          path: dist
  release:
    needs: package
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --verify-tag dist/*
        env:
          GH_TOKEN: ${{ github.token }}
