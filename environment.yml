# Keep the bounds the same as pyproject.toml's, or pip will replace what conda installed.
# run_all.py obeys the marks [win] and [not win]. Other readers take both lines.
name: faintpraise
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - hatchling
  - editables
  - jupyterlab
  - jupyter_client>=8.10
  - jupyter_server>=2.20
  - ipykernel>=7.3
  - ipywidgets
  - voila>=0.5.11,<0.6
  - psutil
  - papermill
  - pytorch-cpu>=2.6,<2.14  # [not win]
  - pytorch-cpu>=2.6,<2.13  # [win]
  - transformers>=5
  - huggingface_hub>=1.32
  - spacy>=3.8,<3.9
  - spacy-model-en_core_web_md
  - pandas>=2.2,!=3.0.*
  - pyarrow
  - scipy
  - statsmodels
  - scikit-learn
  - seaborn
  - jinja2
  - python-docx
  - openpyxl
  - xlrd
  - lxml
  - pyreadstat
  - chardet>=7.4,<7.8
  - faker
  - filelock
  - ftfy>=6.3
  - pydantic>=2.7
  - tomli-w
  - tqdm
  - vadersentiment
  - pytest
  - nbval
  - hypothesis
  - ruff
  - mypy
