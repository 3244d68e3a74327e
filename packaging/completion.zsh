#compdef rouse
# Zsh completion for rouse, which itself says what may come next.

local -a choices
choices=(${(f)"$(${~words[1]} complete -- "${(@)words[2,CURRENT]}" 2>/dev/null)"})
choices=(${${${choices//:/\\:}/%$'\t'/}/$'\t'/:})
_describe rouse choices || _files
