// How --set combines with the file.
#include "tests/support/case_text.hpp"

namespace squall::test {
namespace {

using testing::ElementsAre;

Case with(const Overrides& overrides) {
  const LoadedCase loaded = small_case_with(overrides);
  EXPECT_EQ(parse_case(loaded.text, "again").physics, loaded.physics) << loaded.text;
  return loaded.setup;
}

TEST(Overrides, TakeValuesAsTheShellLeavesThem) {
  EXPECT_EQ(with({"parameters.Re=1", "parameters.Re = .5"}).viscosity, 2);
  EXPECT_EQ(with({"fluid.viscosity=3/Re"}).viscosity, 0.03);
  EXPECT_EQ(with({"title=Run #3, \"a=b\""}).title, "Run #3, \"a=b\"");
  EXPECT_EQ(with({"title=1.50"}).title, "1.50");
  EXPECT_EQ(with({"checkpoint.every=00:00:10"}).checkpoint_seconds, 10);
  EXPECT_THAT(with({"output.fields=[divergence, \"velocity\"]"}).output.fields,
              ElementsAre(Quantity::divergence, Quantity::velocity));
  EXPECT_THAT(with({"output.fields=[]"}).output.fields, ElementsAre());
  EXPECT_EQ(with({"boundary.y_min={kind=wall,velocity=[max(2,3),0]}"}).boundary[1][0].velocity[0],
            Expression(3));
}

TEST(Overrides, TakeAFlagAsASpreadsheetOrPythonWritesIt) {
  const auto has_spectra = [](const std::string& flag) {
    const LoadedCase loaded = small_case_with(
        {"statistics.start=0", "statistics.average=[x]", "statistics.spectra=" + flag});
    return parse_case(loaded.text, "again").setup.statistics.value_or(Averaging{}).spectra;
  };
  EXPECT_TRUE(has_spectra("TRUE"));
  EXPECT_TRUE(has_spectra("True"));
  EXPECT_FALSE(has_spectra("FALSE"));
  EXPECT_THAT(refusal([&] { has_spectra("1"); }), testing::HasSubstr("true or false"));
}

TEST(Overrides, MayDefineAParameterThatIsUsed) {
  EXPECT_EQ(with({"parameters.M=6", "mesh.x.cells=2*M"}).mesh.cells(0), 12);
}

TEST(Overrides, TakeAKeyAwayWithNone) {
  EXPECT_EQ(with({"time.steps=5", "time.end=none"}).time.end, std::nullopt);
  EXPECT_EQ(with({"time.cfl=0.1", "time.cfl=none"}).time.cfl, 0.8);
}

TEST(Overrides, ChangeOneFaceOfAShorthand) {
  const Case setup = with({"boundary.x=wall", "boundary.x_max.velocity=[0,2]"});
  EXPECT_EQ(setup.boundary[0][1].kind, BoundaryKind::wall);
  EXPECT_EQ(setup.boundary[0][0].velocity[1], Expression(0));
  EXPECT_EQ(setup.boundary[0][1].velocity[1], Expression(2));
}

TEST(Overrides, ChangeBothFacesWithAShorthand) {
  EXPECT_TRUE(with({"boundary.y=periodic"}).is_periodic(1));
  const Case setup = with({"boundary.y.velocity=[3,0]"});
  for (const Boundary& face : setup.boundary[1]) {
    EXPECT_EQ(face.velocity[0], Expression(3));
  }
}

TEST(Overrides, DropWhatBelongedToTheOldKind) {
  EXPECT_EQ(with({"boundary.y_max.kind=slip"}).boundary[1][1].kind, BoundaryKind::slip);
  EXPECT_EQ(with({"boundary.y_max=wall"}).boundary[1][1].velocity[0], Expression(0));
}

TEST(Overrides, ChangeTheFormOfAnAxis) {
  EXPECT_THAT(with({"mesh.x.faces=[0,1,4]"}).mesh.faces[0], ElementsAre(0, 1, 4));
  EXPECT_EQ(with({"mesh.x.fine=[0,2]", "mesh.x.spacing=0.1"}).mesh.cells(0), 20);
  EXPECT_EQ(with({"mesh.x.cluster=min", "mesh.x.ratio=9", "mesh.x.map=s^2"}).mesh.faces[0][2], 0.5);
  EXPECT_NEAR(with({"mesh.x={range=[0,4],cells=2,cluster=max,ratio=3}"}).mesh.faces[0][1], 3,
              1e-12);
}

}  // namespace
}  // namespace squall::test
