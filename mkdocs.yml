# The manual as a site: `make docs` builds it into build/site.
site_name: zjh
site_dir: build/site
use_directory_urls: false  # so that the site opens from a disk, with no server
strict: true
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: readthedocs
  highlightjs: false  # it would load a script from another host
extra_css: [docs/tools/site.css]

# These paths start at the repository's root; see docs/tools/repository_pages.py.
nav:
  - README.md
  - 中文说明: README.zh-CN.md
  - docs/install.md
  - Tutorial:
      - docs/tutorial.md
      - docs/tutorial.zh.md
      - docs/glossary.md
  - docs/cards.md
  - Rooms:
      - docs/betting.md
      - docs/menu.zh.md
      - docs/choices.zh.md
      - docs/table.md
      - docs/protocol.md
      - docs/seals.md
      - docs/disputes.md
  - Logs:
      - docs/logs.md
      - docs/audit.md
  - Odds and play:
      - docs/odds.md
      - docs/strategy.md
      - docs/simulation.md
  - Reference:
      - docs/reference.md
      - docs/speed.md
      - CHANGELOG.md
  - For contributors:
      - CONTRIBUTING.md
      - docs/architecture.md

hooks:
  - docs/tools/repository_pages.py
  - docs/tools/reference_check.py

markdown_extensions:
  - pymdownx.highlight: { noclasses: true }
  - pymdownx.superfences
  - toc:
      # The anchors that repository browsers make, Chinese ones included.
      slugify: !!python/object/apply:pymdownx.slugs.slugify { kwds: { case: lower } }

plugins:
  - search
  - autorefs: { link_titles: false }  # a title would name the internal module
  - mkdocstrings:
      handlers:
        python:
          paths: [python, src]
          options:
            preload_modules: [zjh_fast]
            extensions: [docs/tools/stub_signatures.py]
            filters: ["!^_", "^__call__$"]
            heading_level: 3
            members_order: source
            merge_init_into_class: true
            overloads_only: true
            separate_signature: true
            show_root_heading: true
            show_signature_annotations: true
            show_source: false
