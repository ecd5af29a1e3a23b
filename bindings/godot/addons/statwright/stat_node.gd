@tool
@abstract class_name StatNode
extends Node
## The signals of a [StatEntity], which a [StatWorld] has too, for all its entities.
##
## They come after the call that caused them, in the order of cause and effect. Each notice has
## [code]name[/code], [code]entity[/code], [code]instance[/code], [code]source[/code],
## [code]cause[/code] and [code]time[/code].

@warning_ignore_start("unused_signal")

## One change of a pool, from [code]before[/code] to [code]after[/code]. [code]asked[/code] is what
## it was to hold before its bounds had their say.
signal pool_changed(notice: Dictionary)
## A member that was given to [method StatEntity.watch] went from [code]before[/code] to
## [code]after[/code].
signal stat_changed(notice: Dictionary)
signal effect_started(notice: Dictionary)
## It was applied again. [code]before[/code] and [code]after[/code] are its stacks.
signal effect_renewed(notice: Dictionary)
## It ended, for a [code]reason[/code].
signal effect_ended(notice: Dictionary)
## An effect went from the phase [code]before[/code] to the phase [code]after[/code].
signal phase_changed(notice: Dictionary)
## The event's [code]args[/code] as its handlers left them, and whether it was
## [code]cancelled[/code].
signal event_handled(notice: Dictionary)
signal created(notice: Dictionary)
signal destroyed(notice: Dictionary)
## On a replica: what was predicted, as a notice of the kind [code]foretold[/code], happened with
## these figures instead.
signal corrected(notice: Dictionary)
## On a replica: what was predicted did not happen.
signal retracted(notice: Dictionary)
