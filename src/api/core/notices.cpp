// Watches, and the queue of notices.
#include "api/core/host_world.h"

namespace sw::api {
namespace {

static_assert(
    notice_bit(NoticeKind::Changed) == SW_NOTICE_CHANGED && notice_bit(NoticeKind::Started) == SW_NOTICE_STARTED &&
    notice_bit(NoticeKind::Ended) == SW_NOTICE_ENDED && notice_bit(NoticeKind::Event) == SW_NOTICE_EVENT &&
    notice_bit(NoticeKind::Fault) == SW_NOTICE_FAULT && notice_bit(NoticeKind::Created) == SW_NOTICE_CREATED &&
    notice_bit(NoticeKind::Destroyed) == SW_NOTICE_DESTROYED && notice_bit(NoticeKind::Renewed) == SW_NOTICE_RENEWED &&
    notice_bit(NoticeKind::NewPhase) == SW_NOTICE_PHASE && notice_bit(NoticeKind::Stored) == SW_NOTICE_STORED &&
    notice_bit(NoticeKind::Overfull) == SW_NOTICE_OVERFULL && notice_bit(NoticeKind::Answered) == SW_NOTICE_ANSWERED &&
    notice_bit(NoticeKind::Retracted) == SW_NOTICE_RETRACTED);
static_assert(static_cast<int>(EndReason::Expired) == SW_END_EXPIRED &&
              static_cast<int>(EndReason::BearerDestroyed) == SW_END_DESTROYED);

// What it tells of, whether as news or as a word on a prediction.
NoticeKind topic_of(const Notice& notice) {
  return notice.kind == NoticeKind::Corrected || notice.kind == NoticeKind::Retracted ? notice.foretold : notice.kind;
}

sw_id subject_of(const Catalog& catalog, const Notice& notice) {
  sw_sort sort = SW_EFFECT;
  switch (topic_of(notice)) {
    case NoticeKind::Fault: return 0;
    case NoticeKind::Stored:
    case NoticeKind::Overfull:
    case NoticeKind::Changed: sort = SW_MEMBER; break;
    case NoticeKind::Answered: sort = SW_ACTION; break;
    case NoticeKind::Event: sort = SW_EVENT; break;
    case NoticeKind::Created:
    case NoticeKind::Destroyed: sort = SW_KIND; break;
    case NoticeKind::Started:
    case NoticeKind::Ended:
    case NoticeKind::Renewed:
    case NoticeKind::NewPhase:
    case NoticeKind::Corrected:
    case NoticeKind::Retracted:
    case NoticeKind::Handled: break;
  }
  // A group of the host's own modifiers has no effect to name.
  return catalog.id(sort, notice.id);
}

sw_id cause_of(const Catalog& catalog, Cause cause) {
  constexpr sw_sort sorts[] = {0, SW_EFFECT, SW_ACTION, SW_EVENT, SW_KIND};
  return catalog.id(sorts[cause.sort], cause.id);
}

const sw_notice* tell_of_overflow(sw_world& world) {
  const uint64_t lost = world.core->state.notices.dropped;
  const uint64_t told = std::exchange(world.notices_lost, lost);
  if (lost <= told) return nullptr;
  world.notice = {.kind = SW_NOTICE_OVERFLOW, .time = world.core->now(), .after = static_cast<double>(lost - told)};
  return &world.notice;
}

}  // namespace
}  // namespace sw::api

sw_status sw_watch(sw_world* world, sw_entity entity, sw_id member) {
  const sw::StandardFloatMode mode;
  sw::Id index = sw::no_id;
  SW_CHECK(sw::api::resolve(world, SW_MEMBER, member, "a member", index));
  return world->finish(world->core->watch(sw::from_handle(entity), index));
}

sw_status sw_unwatch(sw_world* world, sw_entity entity, sw_id member) {
  sw::Id index = sw::no_id;
  SW_CHECK(sw::api::resolve(world, SW_MEMBER, member, "a member", index));
  return world->finish(world->core->unwatch(sw::from_handle(entity), index));
}

sw_status sw_subscribe(sw_world* world, sw_id member_or_event, bool wanted) {
  sw::NoticeKind kind{};
  sw::Id index = sw::no_id;
  SW_CHECK(sw::api::resolve_subject(world, member_or_event, kind, index));
  return world->finish(world->core->subscribe(kind, index, wanted));
}

const sw_notice* sw_poll(sw_world* world) {
  const sw::StandardFloatMode mode;
  // What happens in a batch or a preview may yet be undone.
  if (sw::api::usable(world) != SW_OK || world->core->state.depth() > 0) return nullptr;
  const sw::Notice* const next = world->core->poll();
  if (!next) return sw::api::tell_of_overflow(*world);
  const sw::Notice& found = *next;
  const sw::NoticeKind topic = sw::api::topic_of(found);
  // Every field is named, or the compiler would clear the whole first.
  sw_notice& notice = world->notice;
  notice = {.kind = sw::notice_bit(found.kind),
            .reason = static_cast<sw_end_reason>(found.reason),
            .id = sw::api::subject_of(world->catalog(), found),
            .time = found.time,
            .entity = sw::to_handle(found.entity),
            .instance = sw::to_handle(found.instance),
            .user_data = found.user_data,
            .before = sw::api::to_host(found.before),
            .after = sw::api::to_host(found.after),
            .outcome = nullptr,
            .fault = nullptr,
            .asked = sw::api::to_host(found.asked),
            .cause = sw::api::cause_of(world->catalog(), found.cause),
            .source = sw::to_handle(found.source),
            .source_user_data = found.source_user_data,
            .instance_user_data = found.instance_user_data,
            .depth = static_cast<int32_t>(found.depth),
            .foretold = topic != found.kind ? sw::notice_bit(topic) : 0,
            .request = found.request};
  if (topic == sw::NoticeKind::Event && notice.id) {
    notice.outcome = world->notice_outcome.set(world->catalog(), found.id,
                                               world->core->state.notices.arguments_of(found), found.after != 0);
    notice.after = 0;
  } else if (found.kind == sw::NoticeKind::Fault) {
    const sw::Diagnostic* fault = world->core->reported_fault(found);
    world->notice_fault.set(SW_FAULT,
                            fault ? *fault : sw::api::complaint("a timer failed", "poll more often to learn why"));
    notice.fault = &world->notice_fault.lend();
  }
  return &notice;
}
