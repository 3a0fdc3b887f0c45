@echo off
rem run [serve] or run demo: what ./run does, for Windows. It sets up whatever it needs.
setlocal
cd /d "%~dp0"

set PYTHON=python
where /q py && set PYTHON=py -3
%PYTHON% -c "import sys; sys.exit(sys.version_info < (3, 11))"
if errorlevel 1 (
    echo Python 3.11 or later is needed. Get it from python.org.
    goto failed
)
if not exist .venv\Scripts\pip.exe %PYTHON% -m venv .venv || goto failed
fc /b pyproject.toml .venv\play.toml >nul 2>&1
if errorlevel 1 (
    echo Installing into .venv, once...
    .venv\Scripts\python -m pip install --quiet --disable-pip-version-check --editable ".[heic]" || goto failed
    copy /y pyproject.toml .venv\play.toml >nul
)
if "%~1"=="" (.venv\Scripts\companion serve || goto failed) else .venv\Scripts\companion %*
exit /b

:failed
rem After a double click, the window would close before the message could be read.
pause
exit /b 1
