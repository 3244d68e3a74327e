/* What a restart makes of the variables that are no one client's. */
#include "host/shell.h"
#include "runtime/recipe.h"

static const char carried[] =
    " PATH HOME USER LOGNAME SHELL TMPDIR TZ LANG LANGUAGE LC_ALL LC_ADDRESS LC_COLLATE LC_CTYPE"
    " LC_IDENTIFICATION LC_MEASUREMENT LC_MESSAGES LC_MONETARY LC_NAME LC_NUMERIC LC_PAPER"
    " LC_TELEPHONE LC_TIME XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME XDG_CACHE_HOME HTTP_PROXY"
    " HTTPS_PROXY ALL_PROXY NO_PROXY http_proxy https_proxy all_proxy no_proxy SSL_CERT_FILE"
    " SSL_CERT_DIR NODE_EXTRA_CA_CERTS VIRTUAL_ENV CONDA_PREFIX OTEL_LOGS_EXPORTER"
    " OTEL_METRICS_EXPORTER OTEL_TRACES_EXPORTER OTEL_EXPORTER_OTLP_PROTOCOL"
    " OTEL_LOGS_EXPORT_INTERVAL OTEL_METRIC_EXPORT_INTERVAL OTEL_SERVICE_NAME";

/* The keys are for its tools and MCP servers. */
static const char named[] = " AWS_* OTEL_* DO_NOT_TRACK *_API_KEY *_TOKEN *_SECRET *_PASSWORD";

static const char of_the_window[] =
    " TERM TERM_PROGRAM TERM_PROGRAM_VERSION COLORTERM TMUX TMUX_* PWD OLDPWD SHLVL _ LINES"
    " COLUMNS ROUSE_*";

static const char *const ambient[] = {
    /* Terminals, and editors that have one. */
    " TERM_* TERMCAP TERMINFO* TERMINAL* TERMINATOR_* COLORFGBG VTE_* KITTY_* ALACRITTY_*"
    " WEZTERM_* GHOSTTY_* KONSOLE_* TILIX_* FOOT_* WARP_* PTYXIS_* GUAKE_* ITERM_* XTERM_* WT_*"
    " LC_* WINDOW WINDOWID WINDOWPATH STY ZELLIJ* BYOBU_* SHELL_SESSION_* PROFILEHOME VSCODE_*"
    " CURSOR_* ZED_* INTELLIJ_* NVIM* VIM* MYVIMRC INSIDE_EMACS ELECTRON_* GIT_ASKPASS",
    /* Desktops. */
    " DISPLAY WAYLAND_* XAUTHORITY ICEAUTHORITY XDG_* ORIGINAL_XDG_* XCURSOR_* XMODIFIERS XKB_*"
    " DBUS_* *DESKTOP* SESSION_MANAGER GNOME* GDM* GDK_* GTK* GIO_* GJS_* GSM_* KDE* PLASMA_* QT_*"
    " CINNAMON_* MATE_* COSMIC_* HYPR* SWAYSOCK I3SOCK NIRI_* CLUTTER_* *_IM_MODULE IM_CONFIG_*"
    " MOZ_* PULSE_* AT_SPI_* NO_AT_BRIDGE _JAVA_AWT_* PAPERSIZE DEFAULTS_PATH MANDATORY_PATH SNAP"
    " SNAP_* FLATPAK_* DEBUGINFOD_*",
    /* Logins, and their agents. */
    " SSH_* MOSH_* GPG_* KRB5CCNAME PAM_* SUDO_* SELINUX_* MOTD_SHOWN HUSHLOGIN MAIL USERNAME NAME"
    " HOSTNAME HOSTTYPE MACHTYPE OSTYPE VENDOR GROUP REMOTEHOST WSL* container",
    SERVICE_MANAGER_VARIABLES,
    /* What a shell keeps for the person at it. */
    " PS[0-4] PROMPT PROMPT_COMMAND RPROMPT HISTSIZE HISTFILE* HISTCONTROL HISTTIMEFORMAT"
    " LS_COLORS LSCOLORS CLICOLOR LESS LESS_* LESSOPEN LESSCLOSE PAGER MANPAGER EDITOR VISUAL"
    " BROWSER ZSH* ZDOTDIR USER_ZDOTDIR FPATH STARSHIP_* POSH_* P9K_* ATUIN_* MCFLY_* FZF_* _*",
    /* The bookkeeping of what has put the client, or a virtualenv, on its PATH. */
    " FNM_* NVM_* VOLTA_* ASDF_* MISE_* DIRENV_* npm_* NODE COLOR INIT_CWD PNPM_* COREPACK_*"
    " CONDA_* VIRTUAL_ENV_*",
    /* What one client sets for its children, among which may be another. */
    " CLAUDE* CODEX_* OPENCODE* AGENT AI_AGENT GIT_EDITOR NoDefaultCurrentDirectoryInExePath",
};

enum variable_fate variable_common_fate(const char *name)
{
    if (name_matches(carried, name))
        return VARIABLE_CARRY;
    if (name_matches(named, name))
        return VARIABLE_UNKNOWN;
    if (name_matches(of_the_window, name))
        return VARIABLE_IGNORE;
    for (size_t i = 0; i < COUNT_OF(ambient); i++) {
        if (name_matches(ambient[i], name))
            return VARIABLE_AMBIENT;
    }
    return VARIABLE_OWN;
}
