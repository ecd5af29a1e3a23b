// A handle that has gone stale stays stale, however many are given out after it.
#include <gtest/gtest.h>

#include "runtime/world/world.h"

namespace sw {
namespace {

class Serials : public testing::Test {
 protected:
  Value create() {
    Value entity = none;
    EXPECT_EQ(world_->create(root_kind, {}, entity), Status::Ok);
    return entity;
  }

  Value apply(Value bearer) {
    Value instance = none;
    EXPECT_EQ(world_->apply(bearer, 0, {}, none, instance), Status::Ok);
    return instance;
  }

  std::unique_ptr<World> world_ = World::make(load_text("effect mark").pack);
};

TEST_F(Serials, AnEntityRecordThatHasHadThemAllIsNotUsedAgain) {
  const Value first = create();
  ASSERT_EQ(world_->destroy(first), Status::Ok);
  world_->state.entity(index_of(first)).serial = serial_mask - 1;
  const Value last = create();
  EXPECT_EQ(index_of(last), index_of(first));
  ASSERT_EQ(world_->destroy(last), Status::Ok);
  EXPECT_NE(index_of(create()), index_of(first));
  EXPECT_FALSE(world_->exists(first));
  EXPECT_FALSE(world_->exists(last));
}

TEST_F(Serials, AnInstanceRecordThatHasHadThemAllIsNotUsedAgain) {
  const Value bearer = create();
  const Value first = apply(bearer);
  ASSERT_EQ(world_->remove(first), Status::Ok);
  world_->state.instance(index_of(first)).serial = serial_mask;
  EXPECT_NE(index_of(apply(bearer)), index_of(first));
  EXPECT_FALSE(world_->exists(first));
}

TEST_F(Serials, OutliveARestoreAndALoad) {
  const Value bearer = create();
  Snapshot snapshot;
  std::string save;
  ASSERT_EQ(world_->take_snapshot(snapshot), Status::Ok);
  ASSERT_EQ(world_->save(save), Status::Ok);
  std::vector<Value> stale;
  for (int round = 0; round < 3; ++round) {
    const std::array fresh{create(), apply(bearer)};
    for (const Value handle : stale) EXPECT_FALSE(world_->exists(handle));
    stale.insert(stale.end(), fresh.begin(), fresh.end());
    ASSERT_EQ(world_->restore(snapshot), Status::Ok);
  }
  std::vector<std::string> dropped;
  ASSERT_EQ(world_->load(save, {}, dropped), Status::Ok);
  apply(create());
  stale.push_back(bearer);
  for (const Value handle : stale) EXPECT_FALSE(world_->exists(handle));
}

}  // namespace
}  // namespace sw
