name: crdgen
description: Lint CRDs, find their breaking changes, and validate custom resources, without a cluster

inputs:
  args:
    description: What follows `crdgen`. It is split at white space outside quotes, and no variable or `*` is expanded. Without it, crdgen is only put on PATH
    required: false
    default: ""
  working-directory:
    description: Where to run it
    required: false
    default: .

runs:
  using: composite
  steps:
    - name: Install crdgen
      shell: bash
      env:
        GH_TOKEN: ${{ github.token }}
        REPOSITORY: ${{ github.action_repository }}
        REF: ${{ github.action_ref }}
      run: |
        case $RUNNER_OS-$RUNNER_ARCH in
          Linux-X64) target=x86_64-unknown-linux-gnu ;;
          Linux-ARM64) target=aarch64-unknown-linux-gnu ;;
          macOS-X64) target=x86_64-apple-darwin ;;
          macOS-ARM64) target=aarch64-apple-darwin ;;
          Windows-X64) target=x86_64-pc-windows-msvc ;;
          *) target= ;;
        esac
        root=$RUNNER_TEMP/crdgen
        mkdir -p "$root/bin"
        cd "$root"
        # A release's tag has archives. Any other revision is built, which needs Rust.
        if [[ -n $target && $REF =~ ^v[0-9]+\.[0-9]+\.[0-9]+ ]]; then
          archive=crdgen-${REF#v}-$target.tar.gz
          gh release download "$REF" --repo "$REPOSITORY" --pattern "$archive" --pattern SHA256SUMS --clobber
          published=$(awk -v name="$archive" '$2 == name { print $1 }' SHA256SUMS)
          if command -v sha256sum >/dev/null; then actual=$(sha256sum <"$archive"); else actual=$(shasum -a 256 <"$archive"); fi
          if [[ ${actual%% *} != "$published" ]]; then
            echo "::error::$archive does not have the checksum that SHA256SUMS publishes for it"
            exit 1
          fi
          tar -xzf "$archive" -C bin --strip-components 1
        else
          cargo install --locked --path "$GITHUB_ACTION_PATH" --root .
        fi
        echo "$root/bin" >>"$GITHUB_PATH"
    - name: Run crdgen
      if: inputs.args != ''
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ARGS: ${{ inputs.args }}
      # xargs honours quotes, but runs nothing that the text holds. It does not start crdgen, because it
      # would replace the exit code with its own.
      run: |
        xargs printf '%s\0' <<<"$ARGS" >"$RUNNER_TEMP/crdgen-args"
        args=()
        while IFS= read -r -d '' arg; do args+=("$arg"); done <"$RUNNER_TEMP/crdgen-args"
        crdgen "${args[@]}"
