name: Nightly verification

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: nightly

jobs:
  claims:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: constraints.txt
      - name: Keep the models
        uses: actions/cache@v4
        with:
          path: ~/.cache/huggingface/hub
          key: models-${{ hashFiles('claims/*.yaml') }}
          restore-keys: models-
      - name: Restore the history
        uses: actions/cache/restore@v4
        with:
          path: out/*/history.jsonl
          key: history-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: history-
      - run: scripts/nightly
      - name: Keep the history
        if: ${{ !cancelled() }}
        uses: actions/cache/save@v4
        with:
          path: out/*/history.jsonl
          key: history-${{ github.run_id }}-${{ github.run_attempt }}
      - name: Upload the reports
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: reports
          path: out
